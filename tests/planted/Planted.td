// A small dialect whose faults can be switched on, to prove that each oracle can
// fail whatever upstream fixes. It borrows acc's device types.

include "mlir/Dialect/OpenACC/OpenACCOps.td"

def Planted_Dialect : Dialect {
  let name = "planted";
  let cppNamespace = "::planted";
  let useDefaultAttributePrinterParser = 1;
  // Declared, since older versions have no such field to set.
  bit useStrictPropertiesInAssemblyFormat = 0;
  let dependentDialects = ["::mlir::acc::OpenACCDialect"];
}

def Planted_LevelAttr : AttrDef<Planted_Dialect, "Level"> {
  let mnemonic = "level";
  let parameters = (ins AttrParameter<"unsigned", "">:$value);
  let assemblyFormat = "`<` $value `>`";
}

def PrintedWrong : AttrParameter<"unsigned", ""> {
  let printer = [{ $_printer << $_self + ::planted::isOn("attribute-printer") }];
}

def Planted_WidthAttr : AttrDef<Planted_Dialect, "Width"> {
  let mnemonic = "width";
  let parameters = (ins PrintedWrong:$value);
  let assemblyFormat = "`<` $value `>`";
}

class Planted_QueuedOp<string mnemonic>
    : Op<Planted_Dialect, mnemonic, [AttrSizedOperandSegments]> {
  let arguments = (ins Variadic<IntOrIndex>:$asyncOperands,
                       OptionalAttr<DeviceTypeArrayAttr>:$asyncOperandsDeviceType,
                       OptionalAttr<DeviceTypeArrayAttr>:$asyncOnly,
                       Optional<I1>:$condition,
                       UnitAttr:$nowait,
                       OptionalAttr<StrAttr>:$label,
                       OptionalAttr<Planted_LevelAttr>:$level);
  let assemblyFormat = [{
    oilist(`async` `` custom<Queue>($asyncOperands, type($asyncOperands),
                                    $asyncOperandsDeviceType, $asyncOnly)
          | `if` `(` $condition `)`
          | `nowait` $nowait
          | `label` `(` custom<Label>($label) `)`)
    attr-dict-with-keyword
  }];
  let hasVerifier = 1;
  let extraClassDeclaration = [{
    using DeviceType = ::mlir::acc::DeviceType;
    bool hasAsyncOnly(DeviceType device = DeviceType::None) {
      return findDevice(getAsyncOnlyAttr(), device).has_value();
    }
    ::mlir::Value getAsyncValue(DeviceType device = DeviceType::None) {
      auto index = findDevice(getAsyncOperandsDeviceTypeAttr(), device);
      return index ? getAsyncOperands()[isOn("getter") ? 0 : *index] : nullptr;
    }
    void addAsyncOnly(::mlir::MLIRContext *context,
                      ::llvm::ArrayRef<DeviceType> devices) {
      setAsyncOnlyAttr(withDevices(context, getAsyncOnlyAttr(),
                                   isOn("helper") ? devices.take_front() : devices));
    }
    void addAsyncOperand(::mlir::MLIRContext *context, ::mlir::Value value,
                         ::llvm::ArrayRef<DeviceType> devices) {
      for (size_t i = 0; i < std::max<size_t>(devices.size(), 1); ++i)
        getAsyncOperandsMutable().append(value);
      setAsyncOperandsDeviceTypeAttr(
          withDevices(context, getAsyncOperandsDeviceTypeAttr(), devices));
    }
  }];
}

def Planted_LaunchOp : Planted_QueuedOp<"launch">;
def Planted_FenceOp : Planted_QueuedOp<"fence">;

def Planted_ScopeOp : Op<Planted_Dialect, "scope"> {
  let results = (outs Optional<AnyType>:$handle);
  let regions = (region AnyRegion:$body);
  let assemblyFormat = "$body (`->` type($handle)^)? attr-dict-with-keyword";
}

def Planted_EndOp : Op<Planted_Dialect, "end", [Terminator]> {
  let assemblyFormat = "attr-dict";
}
