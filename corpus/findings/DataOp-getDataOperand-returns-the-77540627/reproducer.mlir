func.func @f(%0: memref<i32>, %1: i64, %2: i32) {
  %3 = "acc.nocreate"(%0) <{operandSegmentSizes = array<i32: 1, 0, 0, 0>, varType = memref<memref<?xf32>>}> : (memref<i32>) -> memref<i32>
  "acc.data"(%1, %2, %3) <{asyncOperandsDeviceType = [#acc.device_type<none>, #acc.device_type<host>], operandSegmentSizes = array<i32: 0, 2, 0, 1>}> ({
    "acc.terminator"() : () -> ()
  }) : (i64, i32, memref<i32>) -> ()
  func.return
}
