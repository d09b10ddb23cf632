#include "tests/offload/driver/Ptx.h"

#include "runtime/offload/core/Failure.h"
#include <algorithm>
#include <array>
#include <map>

namespace accfuzz::test {

using namespace offload;
using Words = std::vector<std::string>;

static Words split(std::string_view text, std::string_view separators) {
  Words words;
  for (size_t begin = 0;
       (begin = text.find_first_not_of(separators, begin)) != text.npos;
       begin += words.back().size())
    words.emplace_back(
        text.substr(begin, text.find_first_of(separators, begin) - begin));
  return words;
}

namespace {

struct Type {
  /// `b`, `u`, `s`, `f`, or `p` for a predicate.
  char kind = 'b';
  uint8_t width = 64;
};

/// Translates the statements of one kernel.
class Reader {
public:
  explicit Reader(PtxKernel &kernel) : code(kernel.code), kernel(kernel) {}

  void parameter(const Words &words);
  void statement(const std::string &line);
  void finish();

private:
  bool has(std::string_view modifier) const {
    return std::ranges::find(modifiers, modifier) != modifiers.end();
  }
  uint32_t value(const std::string &operand);
  uint32_t source(size_t index) { return value(operands.at(index)); }
  uint32_t address(size_t index);
  uint32_t emit(Opcode opcode, uint8_t width, uint32_t a, uint32_t b = 0,
                uint32_t c = 0, uint16_t detail = 0);
  /// To 64 bits, with its sign if the type has one.
  uint32_t widen(uint32_t number, Type type);
  uint32_t compare(Type type);
  uint32_t convert();
  uint32_t join(uint32_t low, uint32_t high);
  uint32_t multiplyHigh(uint32_t a, uint32_t b, bool isSigned);
  uint32_t compute(Type type);
  void execute();

  Code &code;
  PtxKernel &kernel;
  std::map<std::string, uint32_t> registers, labels;
  std::vector<std::pair<size_t, std::string>> branches;

  // The statement.
  std::string name;
  Words modifiers, operands;
  std::vector<Type> types;
};

} // namespace

uint32_t Reader::emit(Opcode opcode, uint8_t width, uint32_t a, uint32_t b,
                      uint32_t c, uint16_t detail) {
  uint32_t result = code.addRegister();
  code.instructions.push_back({opcode, width, detail, result, a, b, c});
  return result;
}

uint32_t Reader::value(const std::string &operand) {
  static const Words positions = {"%tid.", "%ntid.", "%ctaid.", "%nctaid."};
  for (size_t kind = 0; kind < positions.size(); ++kind)
    if (operand.starts_with(positions[kind]))
      return emit(Opcode::Position, 32, 0, 0, 0,
                  3 * kind + operand.back() - 'x');
  if (auto known = registers.find(operand); known != registers.end())
    return known->second;
  uint64_t bits = 0xDEADDEADDEADDEAD;
  if (operand.starts_with("0f") || operand.starts_with("0d"))
    bits = std::stoull(operand.substr(2), nullptr, 16);
  else if (operand[0] == '-' || std::isdigit(operand[0]))
    bits = std::stoull(operand, nullptr, 0);
  else if (operand[0] != '%')
    fault("an unknown name " + operand);
  return registers[operand] = code.addRegister(bits);
}

uint32_t Reader::address(size_t index) {
  Words parts = split(operands.at(index), "[+]");
  if (parts.size() == 1)
    return value(parts[0]);
  return emit(Opcode::Add, 64, value(parts[0]), value(parts[1]));
}

uint32_t Reader::widen(uint32_t number, Type type) {
  if (type.kind == 's')
    return emit(Opcode::SignExtend, 64, number, 0, 0, type.width);
  return emit(Opcode::Move, type.width, number);
}

uint32_t Reader::compare(Type type) {
  static const std::map<std::string, int> relations = {
      {"eq", Equal},      {"ne", Less | Greater},
      {"lt", Less},       {"le", Less | Equal},
      {"gt", Greater},    {"ge", Greater | Equal},
      {"nan", Unordered}, {"num", Less | Equal | Greater}};
  std::string test = modifiers.at(0);
  int relation = test.ends_with('u') ? Unordered : 0;
  relation |= relations.at(test.substr(0, test.size() - (relation != 0)));
  Opcode opcode = type.kind == 's' ? Opcode::SCompare : Opcode::UCompare;
  uint32_t holds = emit(type.kind == 'f' ? Opcode::FCompare : opcode,
                        type.width, source(1), source(2), 0, relation);
  if (operands.size() < 4)
    return holds;
  // It is combined with another predicate, or with that one's negation.
  uint32_t other = emit(Opcode::Xor, 1, value(split(operands[3], "!")[0]),
                        value(operands[3][0] == '!' ? "1" : "0"));
  return emit(has("and")  ? Opcode::And
              : has("or") ? Opcode::Or
                          : Opcode::Xor,
              1, holds, other);
}

uint32_t Reader::join(uint32_t low, uint32_t high) {
  return emit(Opcode::Or, 64, emit(Opcode::Move, 32, low),
              emit(Opcode::Shl, 64, high, value("32")));
}

uint32_t Reader::convert() {
  Type to = types.at(0);
  Type from = types.at(1);
  if (to.kind != 'f' && from.kind != 'f')
    return widen(widen(source(1), from), to);
  Opcode opcode = Opcode::FloatToFloat;
  if (from.kind != 'f')
    opcode = from.kind == 's' ? Opcode::SignedToFloat : Opcode::UnsignedToFloat;
  else if (to.kind != 'f' && has("rzi"))
    opcode = to.kind == 's' ? Opcode::FloatToSigned : Opcode::FloatToUnsigned;
  else if (to.kind != 'f' || to.width == from.width)
    fault("an unknown rounding");
  return emit(opcode, to.width, source(1), 0, 0, from.width);
}

/// The upper word of a product, from the products of half words.
uint32_t Reader::multiplyHigh(uint32_t a, uint32_t b, bool isSigned) {
  auto op = [&](Opcode opcode, uint32_t x, uint32_t y) {
    return emit(opcode, 64, x, y);
  };
  auto low = [&](uint32_t x) { return emit(Opcode::Move, 32, x); };
  auto high = [&](uint32_t x) { return op(Opcode::LShr, x, value("32")); };
  auto mad = [&](uint32_t x, uint32_t y, uint32_t z) {
    return op(Opcode::Add, op(Opcode::Mul, x, y), z);
  };
  uint32_t left = mad(high(a), low(b), high(op(Opcode::Mul, low(a), low(b))));
  uint32_t right = mad(low(a), high(b), low(left));
  uint32_t result =
      mad(high(a), high(b), op(Opcode::Add, high(left), high(right)));
  if (!isSigned)
    return result;
  result = mad(op(Opcode::AShr, a, value("63")), b, result);
  return mad(op(Opcode::AShr, b, value("63")), a, result);
}

uint32_t Reader::compute(Type type) {
  // For unsigned, signed and floating-point types.
  using enum Opcode;
  static const std::map<std::string, std::array<Opcode, 3>> binary = {
      {"add", {Add, Add, FAdd}},
      {"sub", {Sub, Sub, FSub}},
      {"mul", {Mul, Mul, FMul}},
      {"div", {UDiv, SDiv, FDiv}},
      {"rem", {URem, SRem}},
      {"and", {And, And}},
      {"or", {Or, Or}},
      {"xor", {Xor, Xor}},
      {"shl", {Shl, Shl}},
      {"shr", {LShr, AShr}},
      {"max", {UMax, SMax, FMaximum}},
      {"min", {UMin, SMin, FMinimum}}};
  uint8_t width = type.width;
  if (name == "mov" && operands.size() == 3)
    return join(source(1), source(2));
  if (name == "mov" || name == "cvta")
    return emit(Move, width, source(1));
  if (name == "not")
    return emit(Xor, width, source(1), value("-1"));
  if (name == "neg" && type.kind == 'f')
    return emit(Xor, width, source(1), code.addRegister(1ULL << (width - 1)));
  if (name == "neg")
    return emit(Sub, width, value("0"), source(1));
  if (name == "abs" && type.kind == 'f')
    return emit(And, width, source(1), code.addRegister(~0ULL >> (65 - width)));
  if (name == "abs")
    return emit(SMax, width, source(1),
                emit(Sub, width, value("0"), source(1)));
  if (name == "shf" && has("l") && has("wrap"))
    return emit(
        LShr, 64,
        emit(Shl, 64, join(source(1), source(2)), emit(Move, 5, source(3))),
        value("32"));
  if (name == "selp")
    return emit(Select, width, source(3), source(1), source(2));
  if (name == "setp")
    return compare(type);
  if (name == "cvt")
    return convert();
  if (name == "ld" && has("param"))
    return widen(address(1), type);
  if (name == "ld")
    return widen(emit(Load, width, address(1)), type);
  if (name == "atom" && has("cas"))
    return emit(CompareSwap, width, address(1), source(2), source(3));
  if (name == "bfe") {
    uint32_t moved = emit(LShr, width, source(1), source(2));
    return widen(moved,
                 {type.kind, static_cast<uint8_t>(std::stoi(operands.at(3)))});
  }
  if ((name == "mul" || name == "mad") && type.kind != 'f') {
    if (has("hi") && width == 64)
      return multiplyHigh(source(1), source(2), type.kind == 's');
    uint32_t product =
        emit(Mul, 64, widen(source(1), type), widen(source(2), type));
    if (has("hi"))
      product = emit(LShr, 64, product, code.addRegister(width));
    return emit(Add, has("wide") ? 2 * width : width, product,
                name == "mad" ? source(3) : value("0"));
  }
  auto found = binary.find(name);
  if (found == binary.end())
    fault("an unknown instruction " + name);
  uint32_t right = source(2);
  if (name == "shl" || name == "shr")
    right = emit(Move, 32, right);
  return emit(found->second[type.kind == 'f' ? 2 : type.kind == 's'], width,
              source(1), right);
}

void Reader::execute() {
  Type type = types.empty() ? Type() : types.back();
  if (name == "ret") {
    code.instructions.push_back({Opcode::Return});
  } else if (name == "bra") {
    branches.emplace_back(code.instructions.size(), operands.at(0));
    code.instructions.push_back({.opcode = Opcode::Branch, .a = value("1")});
  } else if ((name == "bar" || name == "barrier") && has("sync")) {
    emit(Opcode::Barrier, 64, emit(Opcode::Move, 32, source(0)),
         emit(Opcode::Move, 32, operands.size() > 1 ? source(1) : value("0")));
  } else if (name == "st") {
    emit(Opcode::Store, type.width, address(0), source(1));
  } else {
    uint32_t result = compute(type);
    code.instructions.push_back({Opcode::Move, 64, 0, source(0), result});
  }
}

void Reader::parameter(const Words &words) {
  kernel.parameterSizes.push_back(std::stoi(words.at(1).substr(2)) / 8);
  registers[words.back()] = code.addRegister();
  code.parameters = code.registers.size();
}

void Reader::statement(const std::string &line) {
  operands = split(line, " \t,;");
  if (operands[0] == ".reg" || operands[0] == ".pragma")
    return;
  if (operands[0].ends_with(':')) {
    labels[split(operands[0], ":")[0]] = code.instructions.size();
    return;
  }
  if (operands[0] == ".local") {
    Words array = split(operands.back(), "[]");
    registers[array[0]] = emit(Opcode::Allocate, 64, value(array.at(1)));
    return;
  }
  // The only vectors are the two halves of a word.
  if (line.find('{') != std::string::npos) {
    bool unpacks = operands.at(1)[0] == '{';
    operands = split(line, " \t,;{}");
    if (operands[0] != "mov.b64" || operands.size() != 4)
      fault("a vector operand");
    if (unpacks) {
      code.instructions.push_back({Opcode::Move, 32, 0, source(1), source(3)});
      code.instructions.push_back(
          {Opcode::LShr, 64, 0, source(2), source(3), value("32")});
      return;
    }
  }

  std::optional<size_t> skip;
  if (operands[0][0] == '@') {
    uint32_t fails = emit(Opcode::Xor, 1, value(split(operands[0], "@!")[0]),
                          value(operands[0][1] == '!' ? "0" : "1"));
    skip = code.instructions.size();
    code.instructions.push_back({.opcode = Opcode::Branch, .a = fails});
    operands.erase(operands.begin());
  }
  modifiers = split(operands[0], ".");
  name = modifiers[0];
  modifiers.erase(modifiers.begin());
  operands.erase(operands.begin());
  types.clear();
  for (const std::string &modifier : modifiers)
    if (modifier == "pred")
      types.push_back({'p', 1});
    else if (std::isdigit(modifier[1]))
      types.push_back(
          {modifier[0], static_cast<uint8_t>(std::stoi(modifier.substr(1)))});
  execute();
  if (skip)
    code.instructions[*skip].result = code.instructions.size();
}

void Reader::finish() {
  for (const auto &[place, label] : branches)
    code.instructions[place].result = labels.at(label);
}

std::vector<PtxKernel> readPtx(std::string_view text) {
  if (text.find(".address_size 64") == text.npos)
    fault("not 64-bit PTX");
  std::vector<PtxKernel> kernels;
  std::optional<Reader> reader;
  bool inBody = false;
  for (std::string line : split(text, "\n")) {
    line = line.substr(0, line.find("//"));
    Words words = split(line, " \t,()");
    if (words.empty())
      continue;
    if (line == "}") {
      reader->finish();
      inBody = false;
    } else if (inBody) {
      reader->statement(line);
    } else if (line == "{") {
      inBody = true;
    } else if (words[0] == ".visible" && words.at(1) == ".entry") {
      reader.emplace(kernels.emplace_back(PtxKernel{.name = words.at(2)}));
    } else if (words[0] == ".param") {
      reader->parameter(words);
    } else if (words[0] != ".version" && words[0] != ".target" &&
               words[0] != ".address_size") {
      fault("an unknown directive " + words[0]);
    }
  }
  return kernels;
}

} // namespace accfuzz::test
