#include "generators/Types.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace accfuzz {

bool TypeInfo::is(StringRef className) const {
  return is_contained(classes, className);
}

static TypeInfo integer(const std::string &prefix, const std::string &sign,
                        unsigned bits) {
  std::string width = std::to_string(bits);
  return {prefix + width,
          {"IntegerType", "isInteger()", "isInteger(" + width + ")",
           "is" + sign + "Integer()", "is" + sign + "Integer(" + width + ")",
           "is" + sign + "IntOrIndex()"}};
}

static TypeInfo floating(unsigned bits) {
  std::string width = std::to_string(bits);
  return {"f" + width,
          {"FloatType", "Float" + width + "Type", "isF" + width + "()"}};
}

static TypeInfo memref(const std::string &text, const std::string &element) {
  return {text, {"MemRefType", "BaseMemRefType", "ShapedType"}, element};
}

std::vector<TypeInfo> builtinTypes() {
  return {
      integer("i", "Signless", 32),
      {"index", {"IndexType", "isIndex()", "isSignlessIntOrIndex()"}},
      integer("i", "Signless", 64),
      integer("i", "Signless", 1),
      integer("i", "Signless", 8),
      integer("si", "Signed", 16),
      integer("ui", "Unsigned", 32),
      floating(32),
      floating(64),
      memref("memref<i32>", "i32"),
      {"!llvm.ptr", {"LLVMPointerType"}},
      memref("memref<f32>", "f32"),
      memref("memref<10xf32>", "f32"),
      memref("memref<?x4xi64>", "i64"),
      memref("memref<8xf64, strided<[2], offset: ?>, 1>", "f64"),
      memref("memref<memref<?xf32>>", "memref<?xf32>"),
      {"memref<*xf32>",
       {"UnrankedMemRefType", "BaseMemRefType", "ShapedType"},
       "f32",
       /*isRare=*/true},
      {"!llvm.ptr<3>", {"LLVMPointerType"}},
      {"complex<f32>", {"ComplexType"}, "f32"},
      {"vector<4xf32>", {"VectorType", "ShapedType"}, "f32"},
      {"tensor<4xi32>",
       {"RankedTensorType", "TensorType", "ShapedType"},
       "i32"},
      {"!llvm.struct<(i32, f32)>", {"LLVMStructType"}},
      {"(i32) -> f32", {"FunctionType"}},
  };
}

/// Splits at each `separator` outside brackets.
static SmallVector<StringRef> splitOutside(StringRef code,
                                           StringRef separator) {
  SmallVector<StringRef> parts;
  int depth = 0;
  size_t start = 0;
  for (size_t i = 0; i < code.size(); ++i) {
    depth += (code[i] == '(' || code[i] == '{');
    depth -= (code[i] == ')' || code[i] == '}');
    if (depth < 0)
      return {};
    if (depth == 0 && code.substr(i).starts_with(separator)) {
      parts.push_back(code.slice(start, i));
      start = i + separator.size();
    }
  }
  parts.push_back(code.substr(start));
  return parts;
}

/// A set of palette entries, one bit each.
using TypeSet = std::vector<bool>;

static TypeSet evaluateTest(StringRef test, ArrayRef<TypeInfo> palette) {
  SmallVector<StringRef> classes;
  if (test.consume_front("$_self."))
    classes.push_back(test);
  else if (test.ends_with(">($_self)"))
    test.split("isa<").second.rsplit(">(").first.split(classes, ',');
  TypeSet result;
  for (const TypeInfo &type : palette)
    result.push_back(test == "true" || any_of(classes, [&](StringRef name) {
                       return type.is(name.substr(name.rfind(':') + 1).trim());
                     }));
  return result;
}

static TypeSet evaluate(StringRef code, ArrayRef<TypeInfo> palette) {
  code = code.trim();
  for (StringRef connective : {"||", "&&"}) {
    SmallVector<StringRef> parts = splitOutside(code, connective);
    if (parts.size() < 2)
      continue;
    bool isOr = connective == "||";
    TypeSet result(palette.size(), !isOr);
    for (StringRef part : parts) {
      TypeSet term = evaluate(part, palette);
      for (size_t i = 0; i < result.size(); ++i)
        result[i] = isOr ? result[i] || term[i] : result[i] && term[i];
    }
    return result;
  }
  if (code.consume_front("!")) {
    TypeSet result = evaluate(code, palette);
    result.flip();
    return result;
  }
  if (code.starts_with("(") && code.ends_with(")"))
    return evaluate(code.drop_front().drop_back(), palette);
  return evaluateTest(code, palette);
}

std::vector<const TypeInfo *> typesThatMeet(StringRef condition,
                                            ArrayRef<TypeInfo> palette) {
  TypeSet meets = evaluate(condition, palette);
  std::vector<const TypeInfo *> result;
  for (auto [index, type] : enumerate(palette))
    if (meets[index])
      result.push_back(&type);
  return result;
}

} // namespace accfuzz
