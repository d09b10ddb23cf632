/// Buffers, and which copy of an element an access reaches.

#include "runtime/interpreter/Machine.h"

using namespace mlir;

namespace accfuzz::interpreter {

Datum Machine::allocate(Type element, ArrayRef<int64_t> sizes) {
  constexpr int64_t maxElements = 1 << 22;
  widthOf(element);
  View view;
  view.sizes.assign(sizes.begin(), sizes.end());
  view.strides.resize(sizes.size());
  int64_t total = 1;
  for (size_t dim = sizes.size(); dim-- > 0;) {
    if (sizes[dim] < 0)
      undefined("a negative size");
    view.strides[dim] = total;
    if (llvm::MulOverflow(total, sizes[dim], total) || total > maxElements)
      unsupported("a memref is too large");
  }
  addSteps(total);
  view.buffer = &buffers.emplace_back(Buffer{.element = element,
                                             .cells = std::vector<Cell>(total),
                                             .createdAt = order.tick(),
                                             .onDevice = onDevice});
  return {.view = &views.emplace_back(std::move(view))};
}

Datum Machine::allocate(MemRefType type, ArrayRef<int64_t> dynamicSizes) {
  if (!type.getLayout().isIdentity())
    unsupported("allocating a memref with a layout");
  SmallVector<int64_t> sizes(type.getShape());
  for (int64_t &size : sizes)
    if (ShapedType::isDynamic(size))
      size = dynamicSizes.consume_front();
  return allocate(type.getElementType(), sizes);
}

static void initialize(Buffer &buffer, Attribute initial) {
  if (isa<UnitAttr>(initial))
    return;
  auto dense = dyn_cast<DenseElementsAttr>(initial);
  if (!dense)
    unsupported("this kind of initial value");
  if (buffer.element.isIntOrIndex()) {
    for (auto [cell, value] : llvm::zip(buffer.cells, dense.getValues<APInt>()))
      cell.contents = value.getSExtValue();
    return;
  }
  for (auto [cell, value] : llvm::zip(buffer.cells, dense.getValues<APFloat>()))
    cell.contents = std::bit_cast<int64_t>(value.convertToDouble());
}

Datum Machine::global(Operation *use) {
  StringRef name = attribute<FlatSymbolRefAttr>(use, "name").getValue();
  if (auto known = globals.find(name); known != globals.end())
    return known->second.datum;
  Operation *op = module.lookup(name);
  if (!isOp(op, "memref.global") || !op->getAttr("initial_value"))
    unsupported("the external global @" + name);

  Global made = {allocate(cast<MemRefType>(use->getResult(0).getType()), {})};
  Buffer &buffer = *made.datum.view->buffer;
  // A global exists from the start, although it is allocated on first use.
  buffer.createdAt = 0;
  buffer.onDevice = false;
  buffer.constant = op->hasAttr("constant");
  initialize(buffer, op->getAttr("initial_value"));
  for (const Cell &cell : buffer.cells)
    made.initial.push_back(cell.contents);
  if (Declared declared = readDeclare(op); declared != Declared::No) {
    buffer.declared = true;
    buffer.mappings.push_back(
        {.section = {0, std::ssize(buffer.cells)},
         .cells = declared == Declared::Copied
                      ? buffer.cells
                      : std::vector<Cell>(buffer.cells.size()),
         .structuredCount = 1});
  }
  return globals.emplace(name, std::move(made)).first->second.datum;
}

static Cell &deviceCell(Buffer &buffer, int64_t position) {
  for (Mapping &mapping : buffer.mappings)
    if (mapping.section.contains({position, position + 1}))
      return mapping.cells[position - mapping.section.begin];
  // Compilers put constants on the device implicitly.
  if (!buffer.constant)
    undefined("data is not present on the device");
  return buffer.cells[position];
}

Cell &Machine::access(const Datum &memref, int64_t position, bool writes) {
  Buffer &buffer = *memref.view->buffer;
  if (!buffer.alive)
    undefined("memory is used after its lifetime");
  if (position < 0 || position >= std::ssize(buffer.cells))
    undefined("out of bounds");
  if (writes && buffer.constant)
    undefined("a constant is written");
  // In a construct that falls back to the host, data clauses name host data.
  if (!options.singleMemory && !gang.frame && memref.deviceAddress)
    unsupported("the host uses the result of a data entry op");
  if (writes) {
    execution.writesImplicitPrivate |= buffer.implicitPrivate;
    execution.gangRedundantEffects |=
        gang.isRedundant() &&
        (buffer.createdAt < gang.start || buffer.reductionCopy);
  }
  bool mapped = onDevice && !buffer.onDevice && !options.singleMemory;
  Cell &cell = mapped ? deviceCell(buffer, position) : buffer.cells[position];
  order.record(cell.history, buffer.createdAt, writes, atomic);
  return cell;
}

Datum Machine::load(const Datum &memref, int64_t position) {
  const Cell &cell = access(memref, position, /*writes=*/false);
  if (!cell.contents)
    undefined("uninitialized data is read");
  return {.bits = *cell.contents};
}

void Machine::store(const Datum &memref, int64_t position, const Datum &value) {
  if (value.poison)
    undefined("poison is stored, as after a forbidden overflow");
  access(memref, position, /*writes=*/true).contents = value.bits;
}

void Machine::copy(const Datum &from, const Datum &to) {
  if (from.view->sizes != to.view->sizes)
    undefined("a copy between different shapes");
  if (from.view->buffer == to.view->buffer) {
    if (*from.view == *to.view)
      return;
    auto source = from.view->contiguous();
    auto target = to.view->contiguous();
    if (!source || !target || source->overlaps(*target))
      unsupported("a copy whose ends may overlap");
  }
  int64_t size = from.view->size();
  addSteps(size);
  for (int64_t ordinal = 0; ordinal < size; ++ordinal) {
    auto contents =
        access(from, from.view->position(ordinal), /*writes=*/false).contents;
    access(to, to.view->position(ordinal), /*writes=*/true).contents = contents;
  }
}

} // namespace accfuzz::interpreter
