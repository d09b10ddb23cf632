#include "generators/fortran/Variables.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"

using namespace llvm;

namespace accfuzz::fortran {

constexpr StringRef plainRecord = "type(plain)", deepRecord = "type(deep)";
constexpr StringRef fixedText = "character(8)", assumedText = "character(*)";

StringRef elementFor(StringRef type) {
  return StringSwitch<StringRef>(type)
      .Case("i1", "logical")
      .Case("i8", "integer(1)")
      .EndsWith("i16", "integer(2)")
      .Cases({"i32", "ui32"}, "integer")
      .Cases({"i64", "index"}, "integer(8)")
      .Case("f64", "real(8)")
      .StartsWith("complex", "complex")
      .StartsWith("vector", fixedText)
      .StartsWith("tensor", assumedText)
      .StartsWith("!llvm.struct", plainRecord)
      .StartsWith("!llvm.ptr", deepRecord)
      .Default("real");
}

VariableType VariableType::of(StringRef pointer, StringRef pointee) {
  VariableType type;
  StringRef inside = pointer;
  if (!inside.consume_front("memref<")) {
    bool hasAddressSpace = pointer.contains('<');
    return {elementFor(pointee),
            hasAddressSpace ? Storage::Component : Storage::Pointer,
            hasAddressSpace || pointee.contains('x')};
  }
  if (inside.consume_front("memref<"))
    type.storage = Storage::Allocatable;
  while (inside.contains('x') && !isAlpha(inside[0]) && inside[0] != '!') {
    if (type.storage == Storage::Fixed && !isDigit(inside[0]))
      type.storage =
          inside[0] == '*' ? Storage::AssumedSize : Storage::Adjustable;
    ++type.rank;
    inside = inside.split('x').second;
  }
  if (type.rank > 0 && inside.contains("strided"))
    type.storage = Storage::AssumedShape;
  type.element =
      elementFor(pointee.empty() ? inside.take_while(isAlnum) : pointee);
  return type;
}

bool VariableType::isNumeric() const {
  return element.starts_with("integer") || element.starts_with("real") ||
         element == "complex";
}

void VariableType::fit(const DataClause &clause, bool hasSection) {
  using enum Storage;
  bool isPrivate = clause.place == Place::Privatizing;
  bool hasDescriptor = storage == Allocatable || storage == Pointer;
  if (hasSection && rank == 0)
    rank = 1;
  // The size of the last dimension must come from the clause.
  if (storage == AssumedSize && (!hasSection || isPrivate))
    storage = isPrivate ? AssumedShape : OptionalShape;
  if (storage == Component &&
      (!clause.takesSubobjects() || isPrivate || clause.place == Place::Cache))
    storage = Fixed;

  if (clause.keyword == "attach" || clause.keyword == "detach") {
    storage = hasDescriptor ? storage : Pointer;
  } else if (clause.keyword == "deviceptr") {
    storage = rank ? Adjustable : Fixed;
  } else if (clause.place == Place::ModuleStart) {
    storage = hasDescriptor ? storage : Fixed;
  }
  if (element == assumedText &&
      (clause.place == Place::ModuleStart || storage == Component))
    element = fixedText;
}

std::string Variable::whole() const {
  return type.storage == Storage::Component ? name + "%a" : name;
}

std::string Variable::firstElement() const {
  if (type.rank == 0)
    return whole();
  return whole() + "(" + join(SmallVector<StringRef>(type.rank, "1"), ", ") +
         ")";
}

const Variable &Variables::get(ValueId value, VariableType type) {
  for (const Variable &variable : all)
    if (variable.value == value && variable.type == type)
      return variable;
  bool isScalar = type.rank == 0 && type.storage == Storage::Fixed;
  std::string stem = type.rank > 0                                     ? "a"
                     : isScalar && type.element == "logical"           ? "c"
                     : isScalar && type.element.starts_with("integer") ? "n"
                                                                       : "x";
  size_t earlier = count_if(
      all, [&](const Variable &other) { return other.name[0] == stem[0]; });
  return all.emplace_back(value, type,
                          earlier ? stem + std::to_string(earlier + 1) : stem);
}

bool Variables::has(function_ref<bool(const VariableType &)> test) const {
  return any_of(all, [&](const Variable &each) { return test(each.type); });
}

static std::string shapeOf(const VariableType &type) {
  using enum Storage;
  SmallVector<StringRef> extents(type.rank, "10");
  if (type.rank == 0)
    return "";
  if (type.storage == Adjustable || type.storage == AssumedSize)
    extents.back() = type.storage == Adjustable ? "m" : "*";
  else if (type.storage != Fixed && type.storage != Component)
    extents.assign(type.rank, type.storage == AssumedShape ? "0:" : ":");
  return "(" + join(extents, ", ") + ")";
}

static std::string specifierOf(const VariableType &type) {
  StringRef attribute = type.storage == Storage::Allocatable ? ", allocatable"
                        : type.storage == Storage::Pointer   ? ", pointer"
                        : type.storage == Storage::OptionalShape ? ", optional"
                                                                 : "";
  return (type.element + attribute).str();
}

static bool isAdjustable(const VariableType &type) {
  return type.storage == Storage::Adjustable;
}

std::vector<std::string> Variables::declarations() const {
  std::vector<std::string> lines;
  auto define = [&](const std::string &name, const std::string &component) {
    append_values(lines, "type " + name, "  integer :: k", "  " + component,
                  "end type");
  };
  if (has([](auto &type) { return type.element == plainRecord; }))
    define("plain", "real :: r");
  if (has([](auto &type) { return type.element == deepRecord; }))
    define("deep", "real, allocatable :: r(:)");

  MapVector<std::string, SmallVector<std::string>, StringMap<unsigned>> lists;
  if (has(isAdjustable))
    lists["integer"].push_back("m");
  for (const auto &[value, type, name] : all) {
    if (type.storage != Storage::Component) {
      lists[specifierOf(type)].push_back(name + shapeOf(type));
      continue;
    }
    define("has_" + name, specifierOf(type) + " :: a" + shapeOf(type));
    lists["type(has_" + name + ")"].push_back(name);
  }
  for (const auto &[specifier, entities] : lists)
    lines.push_back(specifier + " :: " + join(entities, ", "));
  return lines;
}

std::vector<std::string> Variables::dummyArguments() const {
  std::vector<std::string> names;
  if (has(isAdjustable))
    names.emplace_back("m");
  for (const auto &[value, type, name] : all) {
    bool isLocal = type.storage == Storage::Fixed && type.rank > 0 &&
                   type.element != assumedText;
    if (!isLocal)
      names.push_back(name);
  }
  return names;
}

} // namespace accfuzz::fortran
