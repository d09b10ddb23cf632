"acc.private.recipe"() <{sym_name = "private_i32", type = memref<i32>}> ({
^bb0(%0: memref<i32>):
  %1 = "memref.alloca"() : () -> memref<i32>
  "acc.yield"(%1) : (memref<i32>) -> ()
}, {
}) : () -> ()
func.func private @printI64(i64)
func.func @main() {
  %2 = "memref.alloca"() : () -> memref<i32>
  %3 = "arith.constant"() <{value = 2 : i32}> : () -> i32
  "memref.store"(%3, %2) : (i32, memref<i32>) -> ()
  %4 = "arith.constant"() <{value = -9223372036854775808 : index}> : () -> index
  %5 = "arith.constant"() <{value = -9223372036854775798 : index}> : () -> index
  %6 = "acc.private"(%2) <{operandSegmentSizes = array<i32: 1, 0, 0, 0>, recipe = @private_i32, varType = i32}> : (memref<i32>) -> memref<i32>
  %7 = "arith.constant"() <{value = 1 : index}> : () -> index
  "acc.loop"(%4, %5, %7, %6) <{operandSegmentSizes = array<i32: 1, 1, 1, 0, 0, 0, 0, 0, 1, 0, 0>, seq = [#acc.device_type<none>]}> ({
  ^bb0(%8: index):
    %9 = "arith.constant"() <{value = 1 : i32}> : () -> i32
    "memref.store"(%9, %6) : (i32, memref<i32>) -> ()
    "acc.yield"() : () -> ()
  }) : (index, index, index, memref<i32>) -> ()
  %10 = "memref.load"(%2) : (memref<i32>) -> i32
  %11 = "arith.extsi"(%10) : (i32) -> i64
  "func.call"(%11) <{callee = @printI64}> : (i64) -> ()
  func.return
}
