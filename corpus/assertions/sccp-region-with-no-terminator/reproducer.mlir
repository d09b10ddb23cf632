func.func @f() {
  "acc.kernel_environment"() <{operandSegmentSizes = array<i32: 0, 0, 0>}> ({
    "acc.wait"() <{operandSegmentSizes = array<i32: 0, 0, 0, 0>}> : () -> ()
  }) : () -> ()
  func.return
}
