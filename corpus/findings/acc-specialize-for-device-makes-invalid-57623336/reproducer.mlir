func.func @f(%0: memref<i32>) {
  "acc.kernels"() <{operandSegmentSizes = array<i32: 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0>}> ({
    %1 = "acc.getdeviceptr"(%0) <{operandSegmentSizes = array<i32: 1, 0, 0, 0>, varType = f32}> : (memref<i32>) -> memref<i32>
    "acc.declare_exit"(%1) <{operandSegmentSizes = array<i32: 0, 1>}> : (memref<i32>) -> ()
    "acc.terminator"() : () -> ()
  }) : () -> ()
  func.return
}
