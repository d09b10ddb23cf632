/// Carries MLIR text from one version of a dialect to another.

#ifndef ACCFUZZ_GENERATORS_CASE_PORT_H
#define ACCFUZZ_GENERATORS_CASE_PORT_H

#include "generators/grammar/Grammar.h"
#include <map>

namespace accfuzz {

/// The names of what generic form gives by position alone.
struct Layout {
  std::vector<std::string> operands, regions;

  bool operator==(const Layout &) const = default;
};
ACCFUZZ_WIRE_FIELDS(Layout, it.operands, it.regions);

/// By op.
using Layouts = std::map<std::string, Layout>;
Layouts layoutsOf(const Grammar &grammar);

struct Ported {
  std::string text;
  /// The first thing that has no place in the other version; empty if none.
  std::string loss;
};

/// Respells enums, and gives ops in generic form the operand groups, regions
/// and properties of `to`. Text that suits `to` already stays as it is.
Ported port(llvm::StringRef text, const Layouts &from, const Grammar &to);

} // namespace accfuzz

#endif // ACCFUZZ_GENERATORS_CASE_PORT_H
