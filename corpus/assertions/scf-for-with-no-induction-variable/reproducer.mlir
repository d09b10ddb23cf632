func.func @f(%0: index) {
  "scf.for"(%0, %0, %0) ({
    "scf.yield"() : () -> ()
  }) : (index, index, index) -> ()
  func.return
}
