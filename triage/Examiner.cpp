#include "triage/Examiner.h"

#include "oracles/tool/Tool.h"
#include "support/Text.h"
#include "triage/Inputs.h"
#include "triage/Naming.h"

using namespace llvm;

namespace accfuzz {

constexpr size_t toolBatchSize = 1024;

constexpr std::string Fault::*faultTexts[] = {
    &Fault::culprit, &Fault::symptom, &Fault::op,    &Fault::detail,
    &Fault::member,  &Fault::before,  &Fault::after, &Fault::argument,
    &Fault::oracle,  &Fault::pass,    &Fault::input};

// Only ever sent between a process and its fork, so positions will do.
json::Value toJson(const Fault &fault) {
  json::Array fields{
      static_cast<int>(fault.severity), static_cast<int>(fault.action),
      static_cast<int>(fault.reach),    fault.crashed,
      fault.shouldBeRejected,           fault.isProvisional};
  for (auto text : faultTexts)
    fields.push_back(asUtf8(fault.*text));
  return fields;
}

Fault faultFromJson(const json::Value &value) {
  const json::Array &fields = *value.getAsArray();
  Fault fault{.severity = static_cast<Severity>(*fields[0].getAsInteger()),
              .action = static_cast<Action>(*fields[1].getAsInteger()),
              .reach = static_cast<Reach>(*fields[2].getAsInteger()),
              .crashed = *fields[3].getAsBoolean(),
              .shouldBeRejected = *fields[4].getAsBoolean(),
              .isProvisional = *fields[5].getAsBoolean()};
  for (auto [text, field] : zip(faultTexts, drop_begin(fields, 6)))
    fault.*text = *field.getAsString();
  return fault;
}

static json::Value toJson(const Verdict &verdict) {
  json::Array faults;
  for (const Fault &fault : verdict.faults)
    faults.push_back(toJson(fault));
  return json::Array{std::move(faults),
                     json::Array(map_range(verdict.skips, asUtf8)),
                     asUtf8(verdict.rejection),
                     json::Array(map_range(verdict.disagreements, asUtf8)),
                     static_cast<int>(verdict.failure.kind),
                     asUtf8(verdict.failure.message),
                     static_cast<int>(verdict.contents),
                     jsonTexts(verdict.unchecked)};
}

static Verdict verdictFromJson(const json::Value &value) {
  const json::Array &fields = *value.getAsArray();
  Verdict verdict{
      .rejection = fields[2].getAsString()->str(),
      .failure = {static_cast<Failure::Kind>(*fields[4].getAsInteger()),
                  fields[5].getAsString()->str()},
      .contents = static_cast<Contents>(*fields[6].getAsInteger())};
  json::Path::Root root;
  fromJSON(fields[7], verdict.unchecked, root);
  for (const json::Value &fault : *fields[0].getAsArray())
    verdict.faults.push_back(faultFromJson(fault));
  for (const json::Value &skip : *fields[1].getAsArray())
    verdict.skips.emplace_back(*skip.getAsString());
  for (const json::Value &each : *fields[3].getAsArray())
    verdict.disagreements.emplace_back(*each.getAsString());
  return verdict;
}

void Examiner::judgeEach(ArrayRef<Item> items, Receive receive) const {
  judgeEachUnnamed(items, [&](size_t i, Verdict verdict) {
    nameFaults(*this, *items[i].input, verdict);
    receive(i, std::move(verdict));
  });
}

void Examiner::judgeEachUnnamed(ArrayRef<Item> items, Receive receive) const {
  size_t largest = 0;
  for (const Item &item : items)
    largest = std::max(largest, item.input->size());
  Limits scaled = scaledFor(largest, limits);
  // In the child: verdicts on the next items, which a tool gives together.
  std::map<size_t, Verdict> ahead;
  bool isContextUsed = false;
  forEachIsolated(
      items.size(), scaled,
      [&](size_t i) {
        if (!session.dialect.tool) {
          if (std::exchange(isContextUsed, true))
            session.forgetInputs();
          return toJson(
              accfuzz::judge(session, *items[i].input, items[i].plan));
        }
        if (!ahead.contains(i)) {
          restartTools(session.dialect, scaled);
          runTogether(std::min(toolBatchSize, items.size() - i), [&](size_t k) {
            ahead[i + k] =
                accfuzz::judge(session, *items[i + k].input, items[i + k].plan);
          });
        }
        return toJson(ahead.extract(i).mapped());
      },
      [&](size_t i, Expected<json::Value> result) {
        receive(
            i, result ? verdictFromJson(*result)
                      : Verdict::internalFailure(toString(result.takeError())));
      });
}

Verdict Examiner::judge(const std::string &input, const Plan &plan) const {
  Verdict verdict = judgeUnnamed(input, plan);
  nameFaults(*this, input, verdict);
  return verdict;
}

Verdict Examiner::judgeUnnamed(const std::string &input,
                               const Plan &plan) const {
  Verdict result;
  judgeEachUnnamed({{&input, plan}}, [&](size_t, Verdict verdict) {
    result = std::move(verdict);
  });
  return result;
}

std::optional<Fault> Examiner::confirm(const std::string &input,
                                       const Plan &plan,
                                       StringRef signature) const {
  Verdict verdict = judge(input, plan);
  if (const Fault *fault = verdict.find(signature))
    return *fault;
  return std::nullopt;
}

} // namespace accfuzz
