#include "generators/acc/Pairings.h"

#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace accfuzz {

static std::vector<Pairing> table() {
  const std::vector<StringRef> in{"readonly", "always", "alwaysin", "capture"};
  const std::vector<StringRef> out{"zero", "always", "alwaysout", "capture"};
  const std::vector<StringRef> both{"always", "alwaysin", "alwaysout",
                                    "capture"};
  return {
      {"acc.copyin", "copyin", "acc.delete", Structured | Enter | Declare, in},
      {"acc.copyin", "copyin_readonly", "acc.delete", Structured | Declare, in},
      {"acc.copyin", "copy", "acc.copyout", Structured | Declare, both},
      {"acc.copyin", "reduction", "acc.copyout", Structured},
      {"acc.create", "create", "acc.delete", Structured | Enter | Declare, out},
      {"acc.create", "create_zero", "acc.delete", Structured | Enter, out},
      {"acc.create", "copyout", "acc.copyout", Structured | Declare, out},
      {"acc.create", "copyout_zero", "acc.copyout", Structured, out},
      {"acc.present", "present", "acc.delete", Structured | Declare},
      {"acc.nocreate", "no_create", "acc.delete", Structured},
      {"acc.attach", "attach", "acc.detach", Structured | Enter},
      {"acc.deviceptr", "deviceptr", "", Structured | Declare},
      {"acc.getdeviceptr", "getdeviceptr", "", Structured},
      {"acc.getdeviceptr", "delete", "acc.delete", Exit},
      {"acc.getdeviceptr", "copyout", "acc.copyout", Exit | Undeclare, out},
      {"acc.getdeviceptr", "detach", "acc.detach", Exit},
      {"acc.getdeviceptr", "create", "acc.delete", Undeclare},
      {"acc.getdeviceptr", "declare_device_resident", "acc.delete", Undeclare},
      {"acc.getdeviceptr", "update_host", "acc.update_host", Update},
      {"acc.getdeviceptr", "update_self", "acc.update_host", Update},
      {"acc.update_device", "update_device", "", Update},
      {"acc.use_device", "use_device", "", HostData},
      {"acc.declare_device_resident", "declare_device_resident", "acc.delete",
       Declare},
      {"acc.declare_link", "declare_link", "acc.delete", Declare},
      {"acc.private", "private", "", Private},
      {"acc.firstprivate", "firstprivate", "", Firstprivate},
      {"acc.firstprivate_map", "firstprivate", "", 0},
      {"acc.reduction", "reduction", "", Reduction},
      {"acc.cache", "cache", "", Cache, {"readonly"}},
      {"acc.cache", "cache_readonly", "", Cache, {"readonly"}},
  };
}

static Premise premiseOf(const Pairing &pairing) {
  Premise premise{
      formatv("the pairing of {0} for '{1}'", pairing.entry, pairing.clause)};
  for (StringRef op : {pairing.entry, pairing.exit}) {
    if (op.empty())
      continue;
    premise.needs.push_back(op.str());
    premise.needs.push_back(formatv("{0}:accVar|{0}:accPtr", op));
    premise.needs.push_back(
        formatv("{0}:dataClause=acc_{1}", op, pairing.clause));
  }
  return premise;
}

const std::vector<Pairing> &accPairings() {
  static const std::vector<Pairing> pairings = [] {
    std::vector<Pairing> rows = table();
    for (Pairing &row : rows)
      row.premise = premiseOf(row);
    return rows;
  }();
  return pairings;
}

std::vector<const Premise *> accPairingPremises() {
  std::vector<const Premise *> premises;
  for (const Pairing &pairing : accPairings())
    premises.push_back(&pairing.premise);
  return premises;
}

const Pairing *pickPairing(const Grammar &grammar, Choices &choices,
                           function_ref<bool(const Pairing &)> fits) {
  return choices.pickIf(accPairings(), [&](const Pairing &pairing) {
    return fits(pairing) && grammar.holds(pairing.premise);
  });
}

} // namespace accfuzz
