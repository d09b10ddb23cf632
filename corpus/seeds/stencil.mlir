memref.global @weights : memref<3xf32> {acc.declare = #acc.declare<dataClause = acc_create>}
acc.routine @blend_info func(@blend) bind("blend_gpu" [#acc.device_type<nvidia>]) vector nohost
func.func private @blend(f32) -> f32 attributes {acc.routine_info = #acc.routine_info<[@blend_info]>}
func.func @stencil(%grid: memref<?xf32>, %n: index, %queue: i32, %offload: i1) {
  %one = arith.constant 1 : index
  %interior = acc.bounds lowerbound(%one : index) extent(%n : index)
  %device = acc.copyin varPtr(%grid : memref<?xf32>) bounds(%interior) async(%queue : i32) -> memref<?xf32> {name = "grid"}
  acc.kernels combined(loop) dataOperands(%device : memref<?xf32>) wait({devnum: %queue : i32, %queue : i32}) if(%offload) {
    acc.loop combined(kernels) gang({dim=%one : index}) vector(%queue : i32) control(%i : index) = (%one : index) to (%n : index) step (%one : index) {
      %old = memref.load %device[%i] : memref<?xf32>
      %new = func.call @blend(%old) : (f32) -> f32
      memref.store %new, %device[%i] : memref<?xf32>
      acc.yield
    } attributes {auto_ = [#acc.device_type<none>]}
    acc.terminator
  }
  acc.copyout accPtr(%device : memref<?xf32>) bounds(%interior) async to varPtr(%grid : memref<?xf32>)
  acc.wait(%queue : i32) async
  return
}
