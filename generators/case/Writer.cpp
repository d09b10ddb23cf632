#include "generators/case/Writer.h"

#include "generators/case/Speller.h"
#include "generators/case/Tokens.h"
#include "generators/syntax/Attributes.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/SaveAndRestore.h"
#include "llvm/Support/raw_ostream.h"

using namespace llvm;

namespace accfuzz {

std::string writeGeneric(const Case &source) {
  return Writer(source, std::nullopt).run();
}

std::string writeCustom(const Case &source, uint64_t style) {
  return Writer(source, style).run();
}

Writer::Writer(const Case &source, std::optional<uint64_t> style)
    : source(source), style(style), names(source.values.size(), -1) {}

/// Whether the parser would put the same module around its contents.
static bool isImplied(const Op &module) {
  if (!module.properties.empty() || !module.attributes.empty() ||
      module.regions.size() != 1 || module.regions[0].size() != 1)
    return false;
  const Block &body = module.regions[0][0];
  return body.arguments.empty() && !body.ops.empty() &&
         !(body.ops.size() == 1 && body.ops.front().name == module.name);
}

std::string Writer::run() {
  const Op &module = source.module;
  if (isImplied(module))
    for (const Op &op : module.regions[0][0].ops)
      line(op);
  else
    line(module);
  return std::move(out);
}

Writer &Writer::space() {
  if (!StringRef(" ([{").contains(out.back()))
    out += ' ';
  return *this;
}

void Writer::values(ArrayRef<ValueId> list) {
  ListSeparator comma;
  for (ValueId value : list) {
    if (names[value] < 0)
      names[value] = nameCount++;
    *this << comma << "%" << std::to_string(names[value]);
  }
}

void Writer::types(ArrayRef<ValueId> list) {
  ListSeparator comma;
  for (ValueId value : list)
    *this << comma << source.typeOf(value);
}

void Writer::typedValues(ArrayRef<ValueId> list) {
  values(list);
  (*this << " : ").types(list);
}

void Writer::arguments(ArrayRef<ValueId> list, StringRef colon) {
  ListSeparator comma;
  for (ValueId value : list) {
    *this << comma;
    values(value);
    *this << colon << source.typeOf(value);
    if (const std::string &location = source.values[value].location;
        !location.empty())
      *this << " loc(" << location << ")";
  }
}

void Writer::signature(ArrayRef<ValueId> inputs, ArrayRef<ValueId> results) {
  *this << "(";
  types(inputs);
  bool isBare = results.size() == 1 && source.typeOf(results[0])[0] != '(';
  *this << (isBare ? ") -> " : ") -> (");
  types(results);
  *this << (isBare ? "" : ")");
}

void Writer::dictionary(ArrayRef<NamedAttr> attributes) {
  *this << "{";
  ListSeparator comma;
  for (const NamedAttr &attribute : attributes) {
    *this << comma;
    if (isBareIdentifier(attribute.name)) {
      out += attribute.name;
    } else {
      raw_string_ostream stream(out);
      printEscapedString(attribute.name, stream << '"');
      stream << '"';
    }
    if (attribute.text != "unit")
      *this << " = " << attribute.text;
  }
  *this << "}";
}

void Writer::region(const Region &blocks, bool showsEntryArguments) {
  *this << "{\n";
  for (auto [index, block] : enumerate(blocks)) {
    if (index > 0 || (showsEntryArguments &&
                      (block.ops.empty() || !block.arguments.empty()))) {
      out.append(indent, ' ');
      *this << "^bb" << std::to_string(index);
      if (!block.arguments.empty()) {
        *this << "(";
        arguments(block.arguments);
        *this << ")";
      }
      *this << ":\n";
    }
    SaveAndRestore deeper(indent, indent + 2);
    for (const Op &op : block.ops)
      line(op);
  }
  out.append(indent, ' ');
  *this << "}";
}

void Writer::line(const Op &op) {
  out.append(indent, ' ');
  if (!op.results.empty()) {
    values(op.results);
    *this << " = ";
  }
  if (style && Speller::canSpell(source, op))
    Speller(*this, op, *style).run();
  else if (!function(op))
    generic(op);
  if (!op.location.empty())
    *this << " loc(" << op.location << ")";
  *this << "\n";
}

/// Writes a plain `func.func` or `func.return`; false for any other op.
bool Writer::function(const Op &op) {
  if (op.name == "func.return" && op.attributes.empty() &&
      op.successors.empty() && op.regions.empty()) {
    *this << op.name;
    if (!op.operands.empty() && !op.operands[0].empty())
      space().typedValues(op.operands[0]);
    return true;
  }

  StringRef name = op.property("sym_name"), type = op.property("function_type");
  StringRef visibility = op.property("sym_visibility");
  if (op.name != "func.func" || name.empty() || type.empty() ||
      op.regions.size() != 1 ||
      op.properties.size() != (visibility.empty() ? 2U : 3U) ||
      (!op.regions[0].empty() && op.regions[0][0].ops.empty()))
    return false;
  (*this << "func.func " << visibility.trim('"')).space()
      << symbolReference(name);
  StringRef inputs = leadingGroup(type), outputs = type.substr(inputs.size());
  if (op.regions[0].empty()) {
    *this << inputs;
  } else {
    (*this << "(").arguments(op.regions[0][0].arguments);
    *this << ")";
  }
  if (outputs != " -> ()")
    *this << outputs;
  if (!op.attributes.empty())
    (*this << " attributes ").dictionary(op.attributes);
  if (!op.regions[0].empty())
    space().region(op.regions[0], /*showsEntryArguments=*/false);
  return true;
}

void Writer::generic(const Op &op) {
  SmallVector<ValueId, 8> operands;
  for (const Values &group : op.operands)
    append_range(operands, group);
  (*this << "\"" << op.name << "\"(").values(operands);
  *this << ")";

  for (auto [index, successor] : enumerate(op.successors))
    *this << (index ? ", ^bb" : "[^bb") << std::to_string(successor);
  *this << (op.successors.empty() ? "" : "]");

  std::vector<NamedAttr> properties = op.properties;
  if (SmallVector<int32_t, 12> sizes = op.impliedSegments(); !sizes.empty())
    properties.push_back({"operandSegmentSizes", denseI32Array(sizes)});
  std::ranges::sort(properties, {}, &NamedAttr::name);
  if (!properties.empty()) {
    (*this << " <").dictionary(properties);
    *this << ">";
  }

  for (auto [index, blocks] : enumerate(op.regions))
    (*this << (index ? ", " : " (")).region(blocks);
  *this << (op.regions.empty() ? "" : ")");
  if (!op.attributes.empty())
    space().dictionary(op.attributes);
  (*this << " : ").signature(operands, op.results);
}

} // namespace accfuzz
