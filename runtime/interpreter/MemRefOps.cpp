/// The memref dialect.

#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/IR/TypeUtilities.h"
#include "runtime/interpreter/Machine.h"

using namespace mlir;

namespace accfuzz::interpreter {

static Buffer &allocate(Machine &machine, Operation *op) {
  SmallVector<int64_t> sizes;
  for (Value size : op->getOperands())
    sizes.push_back(machine.integer(size));
  Datum made =
      machine.allocate(cast<MemRefType>(op->getResult(0).getType()), sizes);
  machine.set(op->getResult(0), made);
  return *made.view->buffer;
}

static void deallocate(Machine &machine, Operation *op) {
  Datum memref = machine.memref(op->getOperand(0));
  Buffer &buffer = *memref.view->buffer;
  if (!buffer.onHeap || !buffer.alive)
    undefined("memory is freed that memref.alloc did not give, or twice");
  if (!buffer.mappings.empty())
    undefined("memory is freed while it is present on the device");
  machine.addSteps(buffer.cells.size());
  for (int64_t position = 0; position < std::ssize(buffer.cells); ++position)
    machine.access(memref, position, /*writes=*/true);
  buffer.alive = false;
}

static int64_t positionOf(Machine &machine, const View &view,
                          ValueRange indices) {
  if (indices.size() != view.sizes.size())
    undefined("a memref has another rank than its type");
  int64_t position = view.offset;
  for (auto [value, size, stride] :
       llvm::zip(indices, view.sizes, view.strides)) {
    int64_t index = machine.integer(value);
    if (index < 0 || index >= size)
      undefined("out of bounds");
    position += index * stride;
  }
  return position;
}

static void load(Machine &machine, Operation *op) {
  Datum memref = machine.memref(op->getOperand(0));
  int64_t position =
      positionOf(machine, *memref.view, op->getOperands().drop_front());
  machine.set(op->getResult(0), machine.load(memref, position));
}

static void store(Machine &machine, Operation *op) {
  Datum memref = machine.memref(op->getOperand(1));
  int64_t position =
      positionOf(machine, *memref.view, op->getOperands().drop_front(2));
  machine.store(memref, position, machine.get(op->getOperand(0)));
}

static void castMemRef(Machine &machine, Operation *op) {
  Datum memref = machine.memref(op->getOperand(0));
  if (auto type = dyn_cast<MemRefType>(op->getResult(0).getType())) {
    if (failed(verifyCompatibleShape(type.getShape(), memref.view->sizes)))
      undefined("a memref is cast to another shape");
    if (type.getLayout().isIdentity() && !memref.view->isWhole())
      unsupported("a cast that drops a layout");
  }
  memref.entry = nullptr;
  machine.set(op->getResult(0), memref);
}

static void dimension(Machine &machine, Operation *op) {
  const View &view = *machine.memref(op->getOperand(0)).view;
  uint64_t dim = machine.integer(op->getOperand(1));
  if (dim >= view.sizes.size())
    undefined("a dimension that the memref does not have");
  machine.set(op->getResult(0), {.bits = view.sizes[dim]});
}

static void subview(Machine &machine, Operation *generic) {
  auto op = cast<memref::SubViewOp>(generic);
  auto evaluate = [&](OpFoldResult mixed) {
    if (auto value = dyn_cast<Value>(mixed))
      return machine.integer(value);
    return cast<IntegerAttr>(cast<Attribute>(mixed)).getInt();
  };
  Datum memref = machine.memref(op.getSource());
  const View &source = *memref.view;
  View view = {.buffer = source.buffer, .offset = source.offset};
  llvm::SmallBitVector dropped = op.getDroppedDims();
  if (dropped.size() != source.sizes.size())
    undefined("a memref has another rank than its type");
  for (size_t dim = 0; dim < source.sizes.size(); ++dim) {
    int64_t offset = evaluate(op.getMixedOffsets()[dim]);
    int64_t size = evaluate(op.getMixedSizes()[dim]);
    int64_t stride = evaluate(op.getMixedStrides()[dim]);
    if (size <= 0 || stride <= 0)
      unsupported("an empty or reversed subview");
    if (offset < 0 ||
        offset + static_cast<__int128>(size - 1) * stride >= source.sizes[dim])
      undefined("out of bounds");
    view.offset += offset * source.strides[dim];
    if (dropped[dim])
      continue;
    view.sizes.push_back(size);
    view.strides.push_back((size == 1 ? 1 : stride) * source.strides[dim]);
  }
  machine.set(op.getResult(),
              {.deviceAddress = memref.deviceAddress,
               .view = &machine.views.emplace_back(std::move(view))});
}

static void getGlobal(Machine &machine, Operation *op) {
  Datum global = machine.global(op);
  const Buffer &buffer = *global.view->buffer;
  if (machine.inDeviceRoutine() && !buffer.constant && !buffer.declared)
    unsupported("a routine uses a global variable without acc.declare");
  machine.set(op->getResult(0), global);
}

void addMemRefOps(OpTable &table) {
  table["memref.alloca"] = [](Machine &machine, Operation *op) {
    machine.frame->stack.push_back(&allocate(machine, op));
  };
  table["memref.alloc"] = [](Machine &machine, Operation *op) {
    allocate(machine, op).onHeap = true;
  };
  table["memref.copy"] = [](Machine &machine, Operation *op) {
    machine.copy(machine.memref(op->getOperand(0)),
                 machine.memref(op->getOperand(1)));
  };
  table["memref.dealloc"] = deallocate;
  table["memref.load"] = load;
  table["memref.store"] = store;
  table["memref.cast"] = castMemRef;
  table["memref.dim"] = dimension;
  table["memref.subview"] = subview;
  table["memref.get_global"] = getGlobal;
}

} // namespace accfuzz::interpreter
