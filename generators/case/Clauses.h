/// Converts between a clause's entries and the parallel arrays that store them.

#ifndef ACCFUZZ_GENERATORS_CASE_CLAUSES_H
#define ACCFUZZ_GENERATORS_CASE_CLAUSES_H

#include "generators/case/Case.h"
#include "llvm/ADT/StringSet.h"

namespace accfuzz {

/// `nvidia` as `#acc.device_type<nvidia>`.
std::string enumAttribute(const AttrDefinition &definition,
                          llvm::StringRef keyword);
/// The inverse of `enumAttribute`, for any version's spelling.
llvm::StringRef enumKeyword(const AttrDefinition &definition,
                            llvm::StringRef attribute);

/// The keyword of an enum property; empty if it is absent.
llvm::StringRef keywordOf(const Op &op, llvm::StringRef property);

/// Writes one of the op's clauses into its operands and properties.
void encodeClause(const Grammar &grammar, Op &op, Clause &clause);

/// Reads all of the op's clauses from its operands and properties.
void decodeClauses(const Grammar &grammar, Op &op);

/// Names the kind of clause this is, such as "keywords and one argument group
/// in custom<WaitClause>". Clauses of one shape take one path through a parser.
/// Empty for a clause that is absent or has no custom directive.
std::string shapeOf(const Grammar &grammar, const Op &op, const Clause &clause);

/// Removes each clause whose shape is listed. Returns whether there was one.
bool removeShapes(Case &source, const llvm::StringSet<> &shapes);

/// What is malformed about the op, in words: parallel arrays of unequal length,
/// and the like.
llvm::SmallVector<llvm::StringRef> defectsOf(const Case &source, const Op &op);

/// One of those: a group that must have one operand has none, or several.
bool hasWrongArity(const Op &op);
inline constexpr llvm::StringRef wrongArity =
    "a single operand whose segment size is not 1";

/// Removes every defect but `kept`.
void repairDefects(Case &source, llvm::StringRef kept = {});

/// The same case with two device types exchanged in every property.
Case withDevicesSwapped(Case source, llvm::StringRef one,
                        llvm::StringRef other);

} // namespace accfuzz

#endif // ACCFUZZ_GENERATORS_CASE_CLAUSES_H
