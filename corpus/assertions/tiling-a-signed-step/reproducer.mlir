func.func @f(%0: si32) {
  %1 = "arith.constant"() <{value = 2 : i32}> : () -> i32
  "acc.loop"(%0, %0, %0, %1) <{independent = [#acc.device_type<none>], operandSegmentSizes = array<i32: 1, 1, 1, 0, 0, 0, 1, 0, 0, 0, 0>, tileOperandsDeviceType = [#acc.device_type<none>], tileOperandsSegments = array<i32: 1>}> ({
  ^bb0(%2: si32):
    "acc.yield"() : () -> ()
  }) : (si32, si32, si32, i32) -> ()
  func.return
}
