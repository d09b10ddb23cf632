/// What several test files need.

#ifndef ACCFUZZ_TESTS_UNIT_SUPPORT_H
#define ACCFUZZ_TESTS_UNIT_SUPPORT_H

#include "oracles/Oracle.h"
#include "tests/planted/Faults.h"
#include <gmock/gmock.h>
#include <set>

namespace accfuzz {

inline std::set<std::string> signaturesOf(const Verdict &verdict) {
  std::set<std::string> signatures;
  for (const Fault &fault : verdict.faults)
    signatures.insert(fault.signature());
  return signatures;
}

/// A session with the planted dialect, and every fault off to begin with.
struct PlantedTest : testing::Test {
  PlantedTest() { planted::switchOn(""); }

  /// `ops` in a function with `%a` and `%b`, of type i32.
  static std::string inFunction(const std::string &ops) {
    return "func.func @f(%a: i32, %b: i32) {\n" + ops + "\nreturn\n}\n";
  }

  /// An op in generic form with these queues, and any further properties.
  static std::string queued(const std::string &op, unsigned queues,
                            const std::string &properties) {
    return "\"planted." + op + "\"(" + std::array{"", "%a", "%a, %b"}[queues] +
           ") <{" + properties +
           ", operandSegmentSizes = array<i32: " + std::to_string(queues) +
           ", 0>}> : (" + std::array{"", "i32", "i32, i32"}[queues] +
           ") -> ()\n";
  }

  static std::string devices(const std::vector<std::string> &names) {
    std::string list;
    for (const std::string &name : names)
      list += (list.empty() ? "" : ", ") + ("#acc.device_type<" + name + ">");
    return "[" + list + "]";
  }

  Session session{planted::linkedDialect()};
};

} // namespace accfuzz

#endif // ACCFUZZ_TESTS_UNIT_SUPPORT_H
