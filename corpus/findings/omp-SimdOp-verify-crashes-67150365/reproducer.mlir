func.func @f(%0: i32) {
  "omp.simd"(%0, %0) <{operandSegmentSizes = array<i32: 0, 0, 1, 1, 0, 0, 0>}> ({
    "omp.loop_nest"(%0, %0, %0) ({
    ^bb0(%1: i32):
      "omp.yield"() : () -> ()
    }) : (i32, i32, i32) -> ()
  }) : (i32, i32) -> ()
  func.return
}
