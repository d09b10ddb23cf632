/// Writes an acc op in generic form. The custom parsers of some versions cannot
/// read every combination of device types.

#ifndef ACCFUZZ_GENERATORS_PROGRAM_DIRECTIVE_H
#define ACCFUZZ_GENERATORS_PROGRAM_DIRECTIVE_H

#include "generators/program/Function.h"

namespace accfuzz::program {

/// The device type of the clauses that precede any `device_type`.
constexpr std::string_view anyDevice = "none";

/// The default device type, one other, or both.
std::vector<std::string_view> chooseDevices(Choices &choices,
                                            bool needsDefault = false);

class Directive {
public:
  /// `name` is without `acc.`. What the grammar lacks makes the op invalid.
  Directive(const Grammar &grammar, std::string_view name);

  void add(std::string_view group, const Value &operand);
  /// Without a value, a unit attribute.
  void set(std::string_view attribute, const std::string &value = "");
  /// Adds to an array attribute.
  void append(std::string_view attribute, const std::string &element);
  /// Sets an enum attribute, or adds to an array of them, such as `asyncOnly`.
  void addKeyword(std::string_view attribute, std::string_view keyword);
  /// A clause with one operand for each device type.
  void addFor(std::string_view group, std::string_view device,
              const Value &operand);
  /// A clause with a segment of operands for each device type.
  void addSegment(std::string_view group, std::string_view device,
                  const std::vector<Value> &operands);

  bool has(std::string_view group) const;
  const std::string_view name;

  void write(Function &out) const;
  void write(Function &out, Body body) const;
  Value define(Function &out, const std::string &type) const;
  /// The op, for one without operands or regions.
  std::string text() const { return head() + tail("()"); }

private:
  struct Attribute {
    std::string name, open, value, close;
  };

  void extend(std::string attribute, const char *open, const std::string &value,
              const char *close);
  std::vector<Value> operands() const;
  std::string head() const;
  std::string tail(const std::string &result) const;

  const OpSpec *spec;
  std::vector<std::vector<Value>> groups;
  std::vector<Attribute> attributes;
};

} // namespace accfuzz::program

#endif // ACCFUZZ_GENERATORS_PROGRAM_DIRECTIVE_H
