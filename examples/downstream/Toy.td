include "mlir/IR/OpBase.td"

def ToyDialect : Dialect {
  let name = "toy";
  let cppNamespace = "::toy";
}

def ScaleOp : Op<ToyDialect, "scale"> {
  let arguments = (ins I32:$input, I32Attr:$factor, UnitAttr:$exact);
  let results = (outs I32:$result);
  let assemblyFormat = "$input custom<Factor>($factor) (`exact` $exact^)? attr-dict";
}
