#include "generators/grammar/Types.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace accfuzz {

bool TypeInfo::is(StringRef className) const {
  return is_contained(classes, className);
}

static TypeInfo integer(const std::string &prefix, const std::string &sign,
                        unsigned bits) {
  std::string width = std::to_string(bits);
  return {prefix + width,
          {"IntegerType", "isInteger()", "isIntOrIndex()", "isIntOrFloat()",
           "isInteger(" + width + ")", "is" + sign + "Integer()",
           "is" + sign + "Integer(" + width + ")",
           "is" + sign + "IntOrIndex()"}};
}

static TypeInfo floating(unsigned bits) {
  std::string width = std::to_string(bits);
  return {"f" + width,
          {"FloatType", "isIntOrFloat()", "Float" + width + "Type",
           "isF" + width + "()"}};
}

static TypeInfo shaped(const std::string &kind, std::vector<int64_t> shape,
                       const std::string &element,
                       const std::string &rest = "") {
  TypeInfo type{kind + "<", {"ShapedType"}, element};
  for (int64_t size : shape)
    type.text += (size < 0 ? "?" : std::to_string(size)) + "x";
  type.text += element + rest + ">";
  type.shape = std::move(shape);
  if (kind == "memref")
    append_values(type.classes, "MemRefType", "BaseMemRefType");
  else if (kind == "vector")
    append_values(type.classes, "VectorType", "FixedVectorType",
                  "ValueSemantics");
  else
    append_values(type.classes, "RankedTensorType", "TensorType",
                  "ValueSemantics");
  return type;
}

static TypeInfo function(std::string text, std::string className,
                         std::vector<std::string> inputs, std::string result) {
  return {.text = std::move(text),
          .classes = {std::move(className)},
          .element = std::move(result),
          .inputs = std::move(inputs)};
}

std::vector<TypeInfo> commonTypes() {
  return {
      integer("i", "Signless", 32),
      {"index",
       {"IndexType", "isIndex()", "isSignlessIntOrIndex()", "isIntOrIndex()"}},
      integer("i", "Signless", 64),
      integer("i", "Signless", 1),
      integer("i", "Signless", 8),
      integer("si", "Signed", 16),
      integer("ui", "Unsigned", 32),
      floating(32),
      floating(64),
      shaped("memref", {}, "i32"),
      {"!llvm.ptr", {"LLVMPointerType"}},
      shaped("memref", {}, "f32"),
      shaped("memref", {10}, "f32"),
      shaped("memref", {-1, 4}, "i64"),
      shaped("memref", {8}, "f64", ", strided<[2], offset: ?>, 1"),
      shaped("memref", {}, "memref<?xf32>"),
      {.text = "memref<*xf32>",
       .classes = {"UnrankedMemRefType", "BaseMemRefType", "ShapedType"},
       .element = "f32",
       .isRare = true},
      {"!llvm.ptr<3>", {"LLVMPointerType"}},
      {"complex<f32>", {"ComplexType"}, "f32"},
      shaped("vector", {4}, "f32"),
      shaped("tensor", {4}, "i32"),
      {"!llvm.struct<(i32, f32)>", {"LLVMStructType"}},
      function("(i32) -> f32", "FunctionType", {"i32"}, "f32"),
  };
}

std::vector<TypeInfo> extraTypes() {
  std::vector<TypeInfo> types{
      integer("i", "Signless", 16),
      integer("si", "Signed", 8),
      integer("si", "Signed", 32),
      integer("ui", "Unsigned", 8),
      floating(16),
      {"bf16", {"FloatType", "BFloat16Type", "isBF16()"}},
      {"complex<f64>", {"ComplexType"}, "f64"},
      {"tuple<i32, f32>", {"TupleType"}},
      {"none", {"NoneType"}},
      {"tensor<*xf32>",
       {"UnrankedTensorType", "TensorType", "ShapedType"},
       "f32"},
      {"!llvm.array<4 x i32>", {"LLVMArrayType"}, "i32"},
      function("() -> ()", "FunctionType", {}, ""),
      function("(i32, f32) -> ()", "FunctionType", {"i32", "f32"}, ""),
      function("!llvm.func<void ()>", "LLVMFunctionType", {}, ""),
      function("!llvm.func<f32 (i32)>", "LLVMFunctionType", {"i32"}, "f32")};
  for (const char *kind : {"vector", "tensor", "memref"}) {
    for (const char *element :
         {"i32", "f32", "i1", "i8", "i64", "index", "f16"})
      types.push_back(shaped(kind, {4}, element));
    for (const char *element : {"i32", "f32"})
      types.push_back(shaped(kind, {4, 4}, element));
  }
  types.push_back(shaped("tensor", {-1}, "f32"));
  types.push_back(shaped("tensor", {4, 4, 4}, "f32"));
  types.push_back(shaped("tensor", {4, 4, 4, 4}, "f32"));
  return types;
}

TypeConstraint
TypeConstraint::where(function_ref<bool(const TypeInfo &)> test) const {
  auto passes = [&](const TypeInfo *type) { return test(*type); };
  TypeConstraint part;
  copy_if(types, std::back_inserter(part.types), passes);
  copy_if(unlikelyTypes, std::back_inserter(part.unlikelyTypes), passes);
  if (part.types.empty())
    std::swap(part.types, part.unlikelyTypes);
  return part;
}

const TypeInfo *TypeConstraint::pick(Choices &choices) const {
  if (types.empty())
    return nullptr;
  size_t index = choices.below(types.size() + unlikelyTypes.size());
  if (index < types.size())
    return types[index];
  return choices.oneIn(24) ? unlikelyTypes[index - types.size()]
                           : choices.pick(types);
}

} // namespace accfuzz
