#include "triage/store/Statistics.h"

#include "support/Text.h"

using namespace llvm;

namespace accfuzz {

constexpr size_t maxMoments = 256;

constexpr std::pair<StringLiteral, Statistics::Table Statistics::*> tables[] = {
    {"targets", &Statistics::targets},
    {"ops", &Statistics::ops},
    {"clauses", &Statistics::clauses},
    {"skips", &Statistics::skips},
    {"disagreements", &Statistics::disagreements},
    {"overhead", &Statistics::overhead}};

void Statistics::addCounts(const Statistics &other) {
  for (auto [key, table] : tables)
    for (const auto &[row, columns] : other.*table)
      for (const auto &[column, count] : columns)
        (this->*table)[row][column] += count;
}

void Statistics::markTime(int64_t findings, int64_t megabytes) {
  // The last moment is always the present, and stays once it is far enough on.
  size_t size = timeline.size();
  if (size >= 2 && timeline[size - 1].seconds - timeline[size - 2].seconds <
                       seconds / maxMoments)
    timeline.pop_back();
  timeline.push_back({seconds, coverage, findings, megabytes});
  if (timeline.size() > 2 * maxMoments)
    for (size_t i = 1; i + 1 < timeline.size(); ++i)
      timeline.erase(timeline.begin() + i);
}

int64_t Statistics::total(StringRef column) const {
  int64_t sum = 0;
  for (const auto &[target, columns] : targets)
    if (auto found = columns.find(column.str()); found != columns.end())
      sum += found->second;
  return sum;
}

json::Value toJSON(const Statistics &statistics) {
  json::Array timeline;
  for (const Statistics::Moment &moment : statistics.timeline)
    timeline.push_back(json::Object{{"seconds", moment.seconds},
                                    {"coverage", moment.coverage},
                                    {"findings", moment.findings},
                                    {"megabytes", moment.megabytes}});
  json::Object object{{"seconds", statistics.seconds},
                      {"coverage", statistics.coverage},
                      {"coverable", statistics.coverable},
                      {"timeline", std::move(timeline)}};
  for (auto [key, table] : tables) {
    json::Object rows;
    for (const auto &[row, columns] : statistics.*table) {
      json::Object counts;
      for (const auto &[column, count] : columns)
        counts[json::ObjectKey(asUtf8(column))] = count;
      rows[row] = std::move(counts);
    }
    object[key] = std::move(rows);
  }
  return object;
}

static bool fromJSON(const json::Value &value, Statistics::Moment &moment,
                     json::Path path) {
  json::ObjectMapper mapper(value, path);
  return mapper && mapper.map("seconds", moment.seconds) &&
         mapper.map("coverage", moment.coverage) &&
         mapper.map("findings", moment.findings) &&
         mapper.mapOptional("megabytes", moment.megabytes);
}

bool fromJSON(const json::Value &value, Statistics &statistics,
              json::Path path) {
  json::ObjectMapper mapper(value, path);
  return mapper && mapper.map("seconds", statistics.seconds) &&
         mapper.map("coverage", statistics.coverage) &&
         mapper.map("coverable", statistics.coverable) &&
         mapper.map("timeline", statistics.timeline) &&
         all_of(tables, [&](auto table) {
           return mapper.mapOptional(table.first, statistics.*table.second);
         });
}

} // namespace accfuzz
