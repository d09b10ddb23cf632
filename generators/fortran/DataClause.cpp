#include "generators/fortran/DataClause.h"

#include "generators/fortran/ClauseText.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringSwitch.h"

using namespace llvm;

namespace accfuzz::fortran {

/// The first clause of each place replaces those that it does not allow.
static ArrayRef<DataClause> dataClauses() {
  using enum Place;
  static const DataClause table[] = {
      {Region, "copy", "acc.copyin", "acc.copyout"},
      {Region, "copyin", "acc.copyin", "acc.delete"},
      {Region, "copyin_readonly", "acc.copyin", "acc.delete"},
      {Region, "copyout", "acc.create", "acc.copyout"},
      {Region, "copyout_zero", "acc.create", "acc.copyout"},
      {Region, "create", "acc.create", "acc.delete"},
      {Region, "create_zero", "acc.create", "acc.delete"},
      {Region, "present", "acc.present", "acc.delete"},
      {Region, "no_create", "acc.nocreate", "acc.delete"},
      {Region, "attach", "acc.attach", "acc.detach"},
      {Region, "deviceptr", "acc.deviceptr", ""},
      {EnterData, "copyin", "acc.copyin", ""},
      {EnterData, "create", "acc.create", ""},
      {EnterData, "create_zero", "acc.create", ""},
      {EnterData, "attach", "acc.attach", ""},
      {ExitData, "delete", "acc.getdeviceptr", "acc.delete"},
      {ExitData, "copyout", "acc.getdeviceptr", "acc.copyout"},
      {ExitData, "detach", "acc.getdeviceptr", "acc.detach"},
      {Update, "update_host", "acc.getdeviceptr", "acc.update_host"},
      {Update, "update_self", "acc.getdeviceptr", "acc.update_host"},
      {Update, "update_device", "acc.update_device", ""},
      {HostData, "use_device", "acc.use_device", ""},
      {Privatizing, "private", "acc.private", ""},
      {Privatizing, "firstprivate", "acc.firstprivate", ""},
      {Privatizing, "reduction", "acc.reduction", ""},
      {Cache, "cache", "acc.cache", ""},
      {Cache, "cache_readonly", "acc.cache", ""},
      {Declare, "create", "acc.create", "acc.delete"},
      {Declare, "copy", "acc.copyin", "acc.copyout"},
      {Declare, "copyin", "acc.copyin", "acc.delete"},
      {Declare, "copyin_readonly", "acc.copyin", "acc.delete"},
      {Declare, "copyout", "acc.create", "acc.copyout"},
      {Declare, "present", "acc.present", "acc.delete"},
      {Declare, "deviceptr", "acc.deviceptr", ""},
      {Declare, "declare_device_resident", "acc.declare_device_resident",
       "acc.delete"},
      {ModuleStart, "create", "acc.create", ""},
      {ModuleStart, "copyin", "acc.copyin", ""},
      {ModuleStart, "copyin_readonly", "acc.copyin", ""},
      {ModuleStart, "declare_device_resident", "acc.declare_device_resident",
       ""},
      {ModuleStart, "declare_link", "acc.declare_link", ""},
      {ModuleEnd, "create", "acc.getdeviceptr", "acc.delete"},
      {ModuleEnd, "copyin", "acc.getdeviceptr", "acc.delete"},
      {ModuleEnd, "copyin_readonly", "acc.getdeviceptr", "acc.delete"},
      {ModuleEnd, "declare_device_resident", "acc.getdeviceptr", "acc.delete"},
      {Implied, "reduction", "acc.copyin", "acc.copyout"}};
  return table;
}

static StringRef withoutModifier(StringRef keyword) {
  keyword.consume_back("_readonly");
  keyword.consume_back("_zero");
  return keyword;
}

StringRef DataClause::name() const {
  StringRef bare = withoutModifier(keyword);
  bare.consume_front("update_");
  bare.consume_front("declare_");
  return bare;
}

StringRef DataClause::modifier() const {
  return keyword.substr(withoutModifier(keyword).size() + 1);
}

StringRef DataClause::group() const {
  return StringSwitch<StringRef>(entryOp)
      .Case("acc.private", "privateOperands")
      .Case("acc.firstprivate", "firstprivateOperands")
      .Case("acc.reduction", "reductionOperands")
      .Default("dataClauseOperands");
}

bool DataClause::isStructured() const {
  using enum Place;
  return is_contained({Region, HostData, Privatizing, Declare, Implied}, place);
}

bool DataClause::takesSubobjects() const {
  using enum Place;
  return !is_contained({HostData, Declare, ModuleStart}, place) &&
         keyword != "attach" && keyword != "detach" && keyword != "deviceptr";
}

std::string dataClauseOf(const Op &op) {
  StringRef keyword = keywordOf(op, "dataClause");
  if (!keyword.consume_front("acc_"))
    keyword = op.name == "acc.nocreate" ? "no_create"
                                        : StringRef(op.name).split('.').second;
  for (StringRef modifier : {"readonly", "zero"}) {
    std::string modified = (keyword + "_" + modifier).str();
    if (keywordOf(op, "modifiers").contains(modifier) &&
        any_of(dataClauses(), [&](const DataClause &clause) {
          return clause.keyword == modified;
        }))
      return modified;
  }
  return keyword.str();
}

const DataClause &nearestDataClause(Place place, StringRef keyword) {
  auto here = make_filter_range(dataClauses(), [&](const DataClause &clause) {
    return clause.place == place;
  });
  for (StringRef wanted : {keyword, withoutModifier(keyword)})
    for (const DataClause &clause : here)
      if (clause.keyword == wanted)
        return clause;
  return *here.begin();
}

Place placeOf(const Op &dataOp) {
  std::string keyword = dataClauseOf(dataOp);
  auto gives = [&](const DataClause &clause) {
    return clause.place != Place::Implied && clause.place != Place::ModuleEnd &&
           (clause.entryOp == dataOp.name || clause.exitOp == dataOp.name);
  };
  for (const DataClause &clause : make_filter_range(dataClauses(), gives))
    if (clause.keyword == keyword)
      return clause.place;
  const DataClause *any = find_if(dataClauses(), gives);
  return any == dataClauses().end() ? Place::Privatizing : any->place;
}

} // namespace accfuzz::fortran
