#include "runtime/offload/compiler/Passes.h"

#include "runtime/interpreter/Stop.h"
#include "runtime/offload/core/Services.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Operator.h"
#include <map>

using accfuzz::interpreter::unsupported;
using llvm::cast;
using llvm::dyn_cast;
using llvm::isa;

namespace accfuzz::offload {
namespace {

/// A struct or array takes one register for each scalar in it.
using Registers = llvm::SmallVector<uint32_t, 5>;

class Assembler {
public:
  explicit Assembler(const llvm::Function &function)
      : function(function), layout(function.getDataLayout()) {}
  Code run();

private:
  uint32_t constant(uint64_t bits);
  Registers fresh(llvm::Type *type);
  Registers all(const llvm::Value *value);
  uint32_t one(const llvm::Value *value) { return all(value).front(); }
  uint32_t emit(Instruction instruction);
  uint32_t offset(const llvm::GEPOperator &gep);
  Registers call(const llvm::CallInst &call);
  Registers compute(const llvm::Instruction &op);
  void branch(const llvm::BasicBlock *from, const llvm::BasicBlock *to);
  void branchIf(uint32_t condition, const llvm::BasicBlock *from,
                const llvm::BasicBlock *to);
  void terminate(const llvm::Instruction &op);

  const llvm::Function &function;
  const llvm::DataLayout &layout;
  Code code;
  std::map<uint64_t, uint32_t> constants;
  llvm::DenseMap<const llvm::Value *, Registers> registers;
  /// Each branch, and the block that it is still to be pointed at.
  std::vector<std::pair<size_t, const llvm::BasicBlock *>> branches;
};

} // namespace

static uint8_t widthOf(llvm::Type *type) {
  if (type->isPointerTy())
    return 64;
  if (!type->isFloatTy() && !type->isDoubleTy() &&
      !(type->isIntegerTy() && type->getIntegerBitWidth() <= 64))
    unsupported("a type that the bytecode lacks");
  return type->getPrimitiveSizeInBits();
}

static size_t scalarsIn(llvm::Type *type) {
  if (type->isArrayTy())
    return type->getArrayNumElements() * scalarsIn(type->getArrayElementType());
  size_t count = !type->isStructTy();
  for (llvm::Type *field : type->subtypes())
    count += scalarsIn(field);
  return count;
}

/// Where the field at `path` starts among the scalars of an aggregate.
static size_t placeOf(llvm::Type *type, llvm::ArrayRef<unsigned> path) {
  size_t place = 0;
  for (unsigned index : path) {
    for (unsigned earlier = 0; earlier < index; ++earlier)
      place += scalarsIn(llvm::ExtractValueInst::getIndexedType(type, earlier));
    type = llvm::ExtractValueInst::getIndexedType(type, index);
  }
  return place;
}

uint32_t Assembler::constant(uint64_t bits) {
  auto [known, isNew] = constants.try_emplace(bits);
  if (isNew)
    known->second = code.addRegister(bits);
  return known->second;
}

Registers Assembler::fresh(llvm::Type *type) {
  Registers made(scalarsIn(type));
  for (uint32_t &number : made)
    number = code.addRegister();
  return made;
}

Registers Assembler::all(const llvm::Value *value) {
  if (auto known = registers.find(value); known != registers.end())
    return known->second;
  if (isa<llvm::PHINode>(value))
    return registers[value] = fresh(value->getType());
  if (isa<llvm::UndefValue, llvm::ConstantPointerNull,
          llvm::ConstantAggregateZero>(value))
    return Registers(scalarsIn(value->getType()), constant(0));
  if (const auto *integer = dyn_cast<llvm::ConstantInt>(value))
    return {constant(integer->getLimitedValue())};
  if (const auto *real = dyn_cast<llvm::ConstantFP>(value))
    return {constant(real->getValue().bitcastToAPInt().getLimitedValue())};
  // The size of a type comes as an offset from a null pointer.
  if (const auto *expression = dyn_cast<llvm::ConstantExpr>(value)) {
    if (const auto *gep = dyn_cast<llvm::GEPOperator>(expression))
      return {offset(*gep)};
    if (expression->isCast())
      return all(expression->getOperand(0));
  }
  unsupported("a constant that the bytecode lacks");
}

uint32_t Assembler::emit(Instruction instruction) {
  instruction.result = code.addRegister();
  code.instructions.push_back(instruction);
  return instruction.result;
}

uint32_t Assembler::offset(const llvm::GEPOperator &gep) {
  if (gep.getNumIndices() != 1)
    unsupported("an address inside an aggregate");
  uint64_t size = layout.getTypeAllocSize(gep.getSourceElementType());
  uint32_t bytes = emit({.opcode = Opcode::Mul,
                         .a = one(gep.getOperand(1)),
                         .b = constant(size)});
  return emit(
      {.opcode = Opcode::Add, .a = one(gep.getPointerOperand()), .b = bytes});
}

Registers Assembler::call(const llvm::CallInst &call) {
  llvm::StringRef name = call.getCalledOperand()->getName();
  auto argument = [&](unsigned index) {
    return index < call.arg_size() ? one(call.getArgOperand(index))
                                   : constant(0);
  };
  if (uint16_t service = 0;
      name.consume_front(servicePrefix) && !name.getAsInteger(10, service)) {
    auto first = static_cast<uint32_t>(code.arguments.size());
    for (unsigned index = 0; index < call.arg_size(); ++index)
      code.arguments.push_back(argument(index));
    return {emit({Opcode::Call, 64, service, 0, 0, first, call.arg_size()})};
  }
  // In the order of `Position`.
  static constexpr std::array positions = {"tid.", "ntid.", "ctaid.",
                                           "nctaid."};
  if (name.consume_front("llvm.nvvm.read.ptx.sreg."))
    for (size_t kind = 0; kind < positions.size(); ++kind)
      if (name.consume_front(positions[kind]))
        return {emit({Opcode::Position, 32,
                      static_cast<uint16_t>(3 * kind + name[0] - 'x')})};

  static constexpr std::array<std::pair<const char *, Opcode>, 8> intrinsics = {
      {{"llvm.nvvm.barrier.cta.sync.", Opcode::Barrier},
       {"llvm.memcpy.", Opcode::Copy},
       {"llvm.smax.", Opcode::SMax},
       {"llvm.smin.", Opcode::SMin},
       {"llvm.umax.", Opcode::UMax},
       {"llvm.umin.", Opcode::UMin},
       {"llvm.maximum.", Opcode::FMaximum},
       {"llvm.minimum.", Opcode::FMinimum}}};
  for (auto [prefix, opcode] : intrinsics)
    if (name.starts_with(prefix)) {
      uint8_t width = call.getType()->isVoidTy() ? 64 : widthOf(call.getType());
      return {
          emit({opcode, width, 0, 0, argument(0), argument(1), argument(2)})};
    }
  unsupported("a call to " + call.getCalledOperand()->getName());
}

static std::optional<Opcode> opcodeOf(unsigned opcode) {
  using Op = llvm::Instruction;
  static constexpr std::pair<unsigned, Opcode> table[] = {
      {Op::Add, Opcode::Add},
      {Op::Sub, Opcode::Sub},
      {Op::Mul, Opcode::Mul},
      {Op::UDiv, Opcode::UDiv},
      {Op::SDiv, Opcode::SDiv},
      {Op::URem, Opcode::URem},
      {Op::SRem, Opcode::SRem},
      {Op::And, Opcode::And},
      {Op::Or, Opcode::Or},
      {Op::Xor, Opcode::Xor},
      {Op::Shl, Opcode::Shl},
      {Op::LShr, Opcode::LShr},
      {Op::AShr, Opcode::AShr},
      {Op::FAdd, Opcode::FAdd},
      {Op::FSub, Opcode::FSub},
      {Op::FMul, Opcode::FMul},
      {Op::FDiv, Opcode::FDiv},
      {Op::Trunc, Opcode::Move},
      {Op::SExt, Opcode::SignExtend},
      {Op::FPExt, Opcode::FloatToFloat},
      {Op::FPTrunc, Opcode::FloatToFloat},
      {Op::SIToFP, Opcode::SignedToFloat},
      {Op::UIToFP, Opcode::UnsignedToFloat},
      {Op::FPToSI, Opcode::FloatToSigned},
      {Op::FPToUI, Opcode::FloatToUnsigned},
      {Op::Load, Opcode::Load}};
  for (auto [theirs, ours] : table)
    if (theirs == opcode)
      return ours;
  return std::nullopt;
}

static uint16_t relationsOf(const llvm::CmpInst &compare) {
  using Cmp = llvm::CmpInst;
  Cmp::Predicate predicate = compare.getPredicate();
  static_assert(int{Cmp::FCMP_OEQ} == Equal && int{Cmp::FCMP_OGT} == Greater &&
                int{Cmp::FCMP_OLT} == Less && int{Cmp::FCMP_UNO} == Unordered);
  if (compare.isFPPredicate())
    return predicate;
  auto holds = [&](uint64_t left, uint64_t right) {
    return llvm::ICmpInst::compare({8, left}, {8, right}, predicate);
  };
  return holds(0, 0) * Equal | holds(1, 0) * Greater | holds(0, 1) * Less;
}

Registers Assembler::compute(const llvm::Instruction &op) {
  using Op = llvm::Instruction;
  auto operand = [&](unsigned index) {
    return index < op.getNumOperands() ? one(op.getOperand(index)) : 0;
  };
  auto width = [&](unsigned index) {
    return widthOf(op.getOperand(index)->getType());
  };
  if (std::optional<Opcode> opcode = opcodeOf(op.getOpcode()))
    return {emit(
        {*opcode, widthOf(op.getType()), width(0), 0, operand(0), operand(1)})};
  switch (op.getOpcode()) {
  case Op::PHI:
    return all(&op);
  // A register's unused bits are zeros.
  case Op::ZExt:
  case Op::BitCast:
  case Op::PtrToInt:
  case Op::IntToPtr:
    widthOf(op.getType());
    return {operand(0)};
  case Op::FNeg:
    return {emit({Opcode::Xor, width(0), 0, 0, operand(0),
                  constant(uint64_t{1} << (width(0) - 1))})};
  case Op::ICmp:
  case Op::FCmp: {
    const auto &compare = cast<llvm::CmpInst>(op);
    Opcode opcode = compare.isSigned() ? Opcode::SCompare : Opcode::UCompare;
    return {emit({compare.isFPPredicate() ? Opcode::FCompare : opcode, width(0),
                  relationsOf(compare), 0, operand(0), operand(1)})};
  }
  case Op::Select: {
    Registers chosen = all(op.getOperand(1));
    Registers others = all(op.getOperand(2));
    for (size_t index = 0; index < chosen.size(); ++index)
      chosen[index] = emit(
          {Opcode::Select, 64, 0, 0, operand(0), chosen[index], others[index]});
    return chosen;
  }
  case Op::InsertValue: {
    Registers fields = all(op.getOperand(0));
    llvm::copy(all(op.getOperand(1)),
               fields.begin() +
                   placeOf(op.getType(),
                           cast<llvm::InsertValueInst>(op).getIndices()));
    return fields;
  }
  case Op::ExtractValue:
    return Registers(
        llvm::ArrayRef<uint32_t>(all(op.getOperand(0)))
            .slice(placeOf(op.getOperand(0)->getType(),
                           cast<llvm::ExtractValueInst>(op).getIndices()),
                   scalarsIn(op.getType())));
  case Op::GetElementPtr:
    return {offset(cast<llvm::GEPOperator>(op))};
  case Op::Alloca: {
    uint64_t size =
        layout.getTypeAllocSize(cast<llvm::AllocaInst>(op).getAllocatedType());
    uint32_t bytes = emit({Opcode::Mul, 64, 0, 0, operand(0), constant(size)});
    return {emit({.opcode = Opcode::Allocate, .a = bytes})};
  }
  case Op::Store:
    return {emit({Opcode::Store, width(0), 0, 0, operand(1), operand(0)})};
  case Op::AtomicCmpXchg: {
    uint32_t old = emit({Opcode::CompareSwap, width(1), 0, 0, operand(0),
                         operand(1), operand(2)});
    return {old, emit({Opcode::UCompare, width(1), Equal, 0, old, operand(1)})};
  }
  case Op::Call:
    return call(cast<llvm::CallInst>(op));
  default:
    unsupported(llvm::Twine("the instruction ") + op.getOpcodeName());
  }
}

/// The phis of a block take their values all at once, hence the temporaries.
void Assembler::branch(const llvm::BasicBlock *from,
                       const llvm::BasicBlock *to) {
  std::vector<Instruction> moves;
  for (const llvm::PHINode &phi : to->phis()) {
    Registers sources = all(phi.getIncomingValueForBlock(from));
    for (auto [index, target] : llvm::enumerate(all(&phi)))
      moves.push_back({Opcode::Move, 64, 0, target,
                       emit({.opcode = Opcode::Move, .a = sources[index]})});
  }
  llvm::append_range(code.instructions, moves);
  branches.emplace_back(code.instructions.size(), to);
  code.instructions.push_back({.opcode = Opcode::Branch, .a = constant(1)});
}

void Assembler::branchIf(uint32_t condition, const llvm::BasicBlock *from,
                         const llvm::BasicBlock *to) {
  uint32_t fails = emit({Opcode::Xor, 1, 0, 0, condition, constant(1)});
  size_t skip = code.instructions.size();
  code.instructions.push_back({.opcode = Opcode::Branch, .a = fails});
  branch(from, to);
  code.instructions[skip].result = code.instructions.size();
}

void Assembler::terminate(const llvm::Instruction &op) {
  const llvm::BasicBlock *block = op.getParent();
  // By name, since newer versions have two classes and opcodes for it.
  if (llvm::StringRef(op.getOpcodeName()) == "br") {
    bool isConditional = op.getNumSuccessors() == 2;
    if (isConditional)
      branchIf(one(op.getOperand(0)), block, op.getSuccessor(0));
    branch(block, op.getSuccessor(isConditional));
  } else if (const auto *choice = dyn_cast<llvm::SwitchInst>(&op)) {
    for (const auto &option : choice->cases())
      branchIf(emit({Opcode::UCompare, 64, Equal, 0,
                     one(choice->getCondition()), one(option.getCaseValue())}),
               block, option.getCaseSuccessor());
    branch(block, choice->getDefaultDest());
  } else if (isa<llvm::ReturnInst>(op)) {
    code.instructions.push_back({Opcode::Return});
  } else {
    unsupported(llvm::Twine("the instruction ") + op.getOpcodeName());
  }
}

Code Assembler::run() {
  for (const llvm::Argument &parameter : function.args())
    registers[&parameter] = fresh(parameter.getType());
  code.parameters = code.registers.size();
  llvm::DenseMap<const llvm::BasicBlock *, uint32_t> starts;
  for (const llvm::BasicBlock *block :
       llvm::ReversePostOrderTraversal<const llvm::Function *>(&function)) {
    starts[block] = code.instructions.size();
    for (const llvm::Instruction &op : llvm::drop_end(*block)) {
      Registers result = compute(op);
      registers[&op] = std::move(result);
    }
    terminate(block->back());
  }
  for (auto [place, block] : branches)
    code.instructions[place].result = starts[block];
  return std::move(code);
}

Code assemble(const llvm::Function &function) {
  return Assembler(function).run();
}

} // namespace accfuzz::offload
