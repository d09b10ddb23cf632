"memref.global"() <{initial_value = dense<[12, 15, 18, 21, 24, 27, 30, 33, 36, 39, 42, 45, 48, 51, 54, 57]> : tensor<16xi64>, sym_name = "global1", type = memref<16xi64>}> : () -> ()
func.func private @printI64(i64)
func.func @main() {
  %0 = "memref.get_global"() <{name = @global1}> : () -> memref<16xi64>
  %1 = "arith.constant"() <{value = 2 : i8}> : () -> i8
  %2 = "arith.constant"() <{value = 7 : i8}> : () -> i8
  %3 = "memref.alloca"() : () -> memref<i8>
  "memref.store"(%2, %3) : (i8, memref<i8>) -> ()
  %4 = "memref.load"(%3) : (memref<i8>) -> i8
  %5 = "arith.constant"() <{value = -1 : i8}> : () -> i8
  %6 = "acc.create"(%0) <{operandSegmentSizes = array<i32: 1, 0, 0, 0>, varType = i64}> : (memref<16xi64>) -> memref<16xi64>
  "acc.parallel"(%6) <{operandSegmentSizes = array<i32: 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1>}> ({
    %7 = "arith.constant"() <{value = 1 : i8}> : () -> i8
    "acc.loop"(%7, %1, %4, %5) <{independent = [#acc.device_type<none>], operandSegmentSizes = array<i32: 1, 1, 1, 0, 0, 0, 1, 0, 0, 0, 0>, tileOperandsDeviceType = [#acc.device_type<none>], tileOperandsSegments = array<i32: 1>}> ({
    ^bb0(%8: i8):
      %9 = "arith.constant"() <{value = 1 : i64}> : () -> i64
      %10 = "arith.constant"() <{value = 1 : index}> : () -> index
      "memref.store"(%9, %6, %10) : (i64, memref<16xi64>, index) -> ()
      "acc.yield"() : () -> ()
    }) : (i8, i8, i8, i8) -> ()
    "acc.yield"() : () -> ()
  }) : (memref<16xi64>) -> ()
  "acc.copyout"(%6, %0) <{operandSegmentSizes = array<i32: 1, 1, 0, 0>, varType = i64}> : (memref<16xi64>, memref<16xi64>) -> ()
  %11 = "arith.constant"() <{value = 1 : index}> : () -> index
  %12 = "memref.load"(%0, %11) : (memref<16xi64>, index) -> i64
  "func.call"(%12) <{callee = @printI64}> : (i64) -> ()
  func.return
}
