// Spells the three types that the gpu dialect defines in C++ alone.

include "mlir/Dialect/GPU/IR/GPUOps.td"

class Spelled<string name, string text> : TypeDef<GPU_Dialect, name> { let mnemonic = text; }
def : Spelled<"SparseDnTensorHandle", "sparse.dntensor_handle">;
def : Spelled<"SparseSpMatHandle", "sparse.spmat_handle">;
def : Spelled<"SparseSpGEMMOpHandle", "sparse.spgemmop_handle">;
