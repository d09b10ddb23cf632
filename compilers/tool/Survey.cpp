/// Asks a tool what it has: passes, and the ops of a grammar.

#include "compilers/tool/Tool.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace accfuzz {

const std::vector<PassDescription> &Tool::allPasses() {
  if (listedPasses)
    return *listedPasses;
  std::vector<PassDescription> &found = listedPasses.emplace();
  std::string help = runProgram({path, "--help"}, "", {}).output, option;
  for (StringRef line : split(StringRef(help)
                                  .split("    Passes:\n")
                                  .second.split("    Pass Pipelines:")
                                  .first,
                              '\n')) {
    StringRef word = line.ltrim().split(' ').first;
    size_t indent = line.size() - line.ltrim().size();
    if (indent == 6 && word.consume_front("--")) {
      found.push_back({word.str(), {}});
    } else if (indent == 8 && !found.empty() && word.consume_front("--")) {
      auto [name, kind] = word.split('=');
      option = name;
      std::vector<std::string> &settings = found.back().options.emplace_back();
      if (kind.empty())
        settings = {option + "=true", option + "=false"};
      else if (kind.ends_with("int>") || kind.ends_with("long>"))
        for (const char *number : {"=1", "=2", "=3", "=5"})
          settings.push_back(option + number);
    } else if (word.starts_with("=") && !found.empty() &&
               !found.back().options.empty()) {
      found.back().options.back().push_back(option + word.str());
    }
  }
  for (PassDescription &pass : found)
    erase_if(pass.options, [](auto &settings) { return settings.empty(); });
  return found;
}

std::vector<PassDescription> Tool::dialectPasses(Session &session) {
  // A tool lists the passes of all its dialects, and only names tell them
  // apart.
  std::vector<PassDescription> own;
  copy_if(allPasses(), std::back_inserter(own),
          [&](const PassDescription &pass) {
            StringRef name = pass.name;
            name.consume_front("convert-");
            StringRef first = name.split('-').first;
            return first == session.grammar.dialect ||
                   first.equals_insensitive(session.dialect.longName);
          });
  for (PassDescription &pass : own)
    pass.needsNesting =
        StringRef(
            runProgram({path, passFlag(pass.name)}, "module {}", {}).errors)
            .contains("unable to schedule pass");
  return own;
}

namespace {

/// An op with nothing in it but one property. Every build refuses it, and its
/// reason tells what that build knows.
struct Probe {
  const OpSpec *op;
  const AttrSpec *attribute = nullptr;

  std::string text() const {
    SmallVector<std::string> properties;
    if (op->hasOperandSegments())
      properties.push_back(
          "operandSegmentSizes = array<i32: " +
          join(SmallVector<StringRef>(op->operands.size(), "0"), ", ") + ">");
    if (attribute)
      properties.push_back(attribute->name + " = loc(unknown)");
    return "\"" + op->name + "\"() " +
           (properties.empty() ? "" : "<{" + join(properties, ", ") + "}>") +
           " : () -> ()\n";
  }

  std::string mismatch(StringRef error, bool hasProperties) const {
    if (error.starts_with("unregistered operation"))
      return "it has no op " + op->name;
    if (error.contains("size mismatch in attribute conversion"))
      return "its " + op->name + " has other operand groups";
    if (attribute && hasProperties && !error.contains("in property conversion"))
      return "its " + op->name + " has no attribute " + attribute->name;
    return {};
  }
};

} // namespace

std::string Tool::findMismatch(const Grammar &grammar) {
  std::string dialects = runProgram({path, "--show-dialects"}, "", {}).output;
  if (!is_contained(split(StringRef(dialects).split(':').second.trim(), ','),
                    grammar.dialect))
    return "it has no dialect " + grammar.dialect;

  std::vector<Probe> probes;
  for (const OpSpec &op : grammar.ops) {
    probes.push_back({&op});
    for (const AttrSpec &attribute : op.attributes)
      if (attribute.kind.tag != AttrKind::Unknown)
        probes.push_back({&op, &attribute});
  }
  std::vector<StringRef> errors(probes.size());
  askTogether(probes.size(), [&](size_t i) {
    errors[i] = ask({.nests = false}, probes[i].text()).error.message;
  });
  // Older dialects keep no properties, and then nothing can be told of them.
  bool hasProperties = any_of(errors, [](StringRef error) {
    return error.contains("in property conversion");
  });
  std::vector<std::string> found;
  const OpSpec *last = nullptr;
  for (auto [probe, error] : zip(probes, errors))
    if (std::string why = probe.mismatch(error, hasProperties);
        !why.empty() && std::exchange(last, probe.op) != probe.op)
      found.push_back(why);
  if (found.size() < 2)
    return join(found, "");
  return found[0] + ", and " + utostr(found.size() - 1) + " more ops differ";
}

} // namespace accfuzz
