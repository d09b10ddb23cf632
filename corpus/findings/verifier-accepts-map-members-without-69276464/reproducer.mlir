%0 = "builtin.unrealized_conversion_cast"() : () -> !llvm.ptr
%1 = "omp.map.info"(%0) <{map_capture_type = #omp<variable_capture_kind(ByCopy)>, map_type = #omp<clause_map_flags from|ref_ptr>, members_index = [[1, 2, 1]], operandSegmentSizes = array<i32: 1, 0, 0, 0>, var_type = memref<f32>}> : (!llvm.ptr) -> memref<10xf32>
