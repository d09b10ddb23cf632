/// Every weight of the program generator. The first row of each table is the
/// simplest, and is what zeros choose.

#ifndef ACCFUZZ_GENERATORS_PROGRAM_POLICY_H
#define ACCFUZZ_GENERATORS_PROGRAM_POLICY_H

#include "generators/Choices.h"
#include <string_view>

namespace accfuzz::program {

template <typename T>
struct Weighted {
  T value;
  unsigned weight;
};

template <typename T, size_t size>
T choose(Choices &choices, const Weighted<T> (&table)[size]) {
  unsigned total = 0;
  for (const Weighted<T> &row : table)
    total += row.weight;
  unsigned left = choices.below(total);
  const Weighted<T> *row = table;
  for (; left >= row->weight; ++row)
    left -= row->weight;
  return row->value;
}

enum class Statement { Kernel, DataRegion, Repeat, Branch, Update, Configure };
enum class Lifetime { Data, EnterExit, Finalize, Overlap, Declare, Disabled };
enum class Construct { Parallel, Serial, Kernels };
/// Where a kernel's loops are, and what runs them.
enum class Placement {
  Construct,
  DeviceRoutine,
  HostRoutine,
  HostOrphan,
  Specialized
};
enum class LoopForm { Control, Container, Unstructured };
enum class Start { Zero, Small, EndsAtLimit, StartsAtLimit };
enum class Guard { None, Structured, Branches };
/// A `View` is a cast of a global, which passes have to look through.
enum class Storage { Stack, Global, Heap, Dynamic, Matrix, Declared, View };
enum class Spelling { Shared, Local, Opaque };
enum class Callee { Plain, Routine, BoundBySymbol, BoundByString };

/// Steps that change the value on its way through a loop body.
enum class Filter {
  ReadArray,
  ReadScalar,
  ReadTable,
  Call,
  Private,
  Firstprivate,
  ImplicitPrivate,
  Scratch,
  AtomicRead
};

/// Steps that make the value part of the program's output.
enum class Sink {
  UpdateArray,
  OverwriteArray,
  UpdateScalar,
  Reduce,
  AtomicUpdate,
  AtomicWrite,
  AtomicCapture,
  Histogram
};

namespace policy {

using Name = std::string_view;

constexpr unsigned maxStatements = 8;
/// For choices that come from a seed and so never run out.
constexpr Weighted<unsigned> statementCounts[] = {
    {1, 5}, {2, 4}, {3, 2}, {5, 1}};
constexpr Weighted<Statement> statements[] = {
    {Statement::Kernel, 20}, {Statement::DataRegion, 10},
    {Statement::Repeat, 1},  {Statement::Branch, 1},
    {Statement::Update, 2},  {Statement::Configure, 1}};
constexpr Weighted<Lifetime> lifetimes[] = {
    {Lifetime::Data, 6},    {Lifetime::EnterExit, 3}, {Lifetime::Finalize, 1},
    {Lifetime::Overlap, 1}, {Lifetime::Declare, 2},   {Lifetime::Disabled, 1}};

constexpr Weighted<Construct> constructs[] = {
    {Construct::Parallel, 4}, {Construct::Serial, 2}, {Construct::Kernels, 2}};
constexpr Weighted<Placement> placements[] = {{Placement::Construct, 12},
                                              {Placement::DeviceRoutine, 2},
                                              {Placement::HostRoutine, 2},
                                              {Placement::HostOrphan, 1},
                                              {Placement::Specialized, 1}};
/// Dimensions of gangs in a parallel construct. With 0 it has one gang.
constexpr Weighted<unsigned> gangDimensions[] = {
    {1, 10}, {0, 3}, {2, 2}, {3, 1}};
constexpr Weighted<unsigned> nestDepths[] = {{1, 10}, {2, 4}, {0, 2}, {3, 1}};
constexpr Weighted<LoopForm> loopForms[] = {{LoopForm::Control, 14},
                                            {LoopForm::Container, 1},
                                            {LoopForm::Unstructured, 1}};
constexpr Weighted<Name> loopModes[] = {
    {"independent", 4}, {"seq", 3}, {"auto_", 1}};
constexpr Weighted<Name> indexTypes[] = {
    {"index", 4}, {"i32", 4}, {"i64", 2}, {"i16", 1}, {"i8", 1}};
constexpr Weighted<int> steps[] = {{1, 8},  {2, 2},  {3, 2}, {7, 1},
                                   {-1, 2}, {-2, 1}, {-3, 1}};
constexpr Weighted<Start> starts[] = {{Start::Zero, 6},
                                      {Start::Small, 6},
                                      {Start::EndsAtLimit, 2},
                                      {Start::StartsAtLimit, 1}};
/// -1 stands for `*`.
constexpr Weighted<int> tileSizes[] = {{2, 3}, {3, 3}, {1, 1}, {8, 1}, {-1, 2}};
constexpr Weighted<int> chunkSizes[] = {{1, 1}, {2, 2}, {3, 1}, {-1, 1}};
constexpr Weighted<int> vectorLengths[] = {{32, 3}, {1, 1}, {64, 1}, {128, 1}};

constexpr Weighted<unsigned> filterCounts[] = {{0, 3}, {1, 4}, {2, 1}};
constexpr Weighted<Filter> filters[] = {
    {Filter::ReadArray, 3},       {Filter::ReadScalar, 2},
    {Filter::ReadTable, 1},       {Filter::Call, 4},
    {Filter::Private, 3},         {Filter::Firstprivate, 3},
    {Filter::ImplicitPrivate, 2}, {Filter::Scratch, 1},
    {Filter::AtomicRead, 1}};
constexpr Weighted<Sink> sinks[] = {
    {Sink::UpdateArray, 6},   {Sink::OverwriteArray, 3},
    {Sink::UpdateScalar, 2},  {Sink::Reduce, 7},
    {Sink::AtomicUpdate, 3},  {Sink::AtomicWrite, 1},
    {Sink::AtomicCapture, 2}, {Sink::Histogram, 1}};
constexpr Weighted<Guard> guards[] = {
    {Guard::None, 8}, {Guard::Structured, 1}, {Guard::Branches, 1}};
constexpr Weighted<Callee> callees[] = {{Callee::Plain, 3},
                                        {Callee::Routine, 2},
                                        {Callee::BoundBySymbol, 1},
                                        {Callee::BoundByString, 1}};

constexpr Weighted<Name> integerTypes[] = {
    {"i64", 5}, {"i32", 3}, {"i16", 1}, {"i8", 1}};
constexpr Weighted<Storage> arrayStorage[] = {
    {Storage::Global, 5},  {Storage::Stack, 2},  {Storage::Heap, 1},
    {Storage::Dynamic, 1}, {Storage::Matrix, 2}, {Storage::Declared, 1},
    {Storage::View, 1}};
constexpr Weighted<Storage> scalarStorage[] = {{Storage::Stack, 3},
                                               {Storage::Global, 1}};
constexpr Weighted<Spelling> spellings[] = {
    {Spelling::Shared, 10}, {Spelling::Local, 1}, {Spelling::Opaque, 1}};
constexpr Weighted<Name> deviceTypes[] = {
    {"nvidia", 5}, {"radeon", 1}, {"star", 2}, {"multicore", 1}, {"host", 1}};

/// Each of these happens one time in so many.
namespace odds {
constexpr unsigned secondSink = 4;
constexpr unsigned secondRegionVariable = 2;
constexpr unsigned emptyLoop = 12;
constexpr unsigned inclusive = 3;
constexpr unsigned mixedTypes = 16;
constexpr unsigned collapse = 4;
constexpr unsigned tile = 4;
constexpr unsigned level = 3;
constexpr unsigned levelArgument = 3;
constexpr unsigned implicitGang = 5;
constexpr unsigned deviceClause = 4;
constexpr unsigned combined = 2;
constexpr unsigned launchSize = 3;
constexpr unsigned ifClause = 5;
constexpr unsigned selfClause = 12;
constexpr unsigned defaultClause = 4;
constexpr unsigned async = 4;
constexpr unsigned unnamedQueue = 4;
constexpr unsigned idleWait = 12;
constexpr unsigned waitDevnum = 4;
constexpr unsigned implicitData = 3;
constexpr unsigned sharedEntry = 6;
constexpr unsigned deviceptr = 10;
constexpr unsigned subArray = 2;
constexpr unsigned hostName = 3;
constexpr unsigned originalName = 10;
constexpr unsigned modifier = 4;
constexpr unsigned cache = 5;
constexpr unsigned splitRegion = 12;
constexpr unsigned atomicIf = 8;
constexpr unsigned nestedCall = 3;
} // namespace odds

} // namespace policy

namespace odds = policy::odds;
} // namespace accfuzz::program

#endif // ACCFUZZ_GENERATORS_PROGRAM_POLICY_H
