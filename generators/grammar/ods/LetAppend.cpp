#include "generators/grammar/ods/LetAppend.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Regex.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/TableGen/Parser.h"

using namespace llvm;

namespace accfuzz {

/// Between the field's name and `append` or `prepend`.
constexpr StringRef marker = "__let_";

static bool hasLetAppend() {
  SourceMgr sources;
  sources.setDiagHandler([](const SMDiagnostic &, void *) {});
  sources.AddNewSourceBuffer(
      MemoryBuffer::getMemBuffer(
          R"(def D { string s = ""; let append s = "a"; })"),
      SMLoc());
  RecordKeeper records;
  return !TableGenParseFile(sources, records);
}

namespace {

struct RewritingFileSystem : vfs::ProxyFileSystem {
  explicit RewritingFileSystem(ArrayRef<std::string> folders)
      : ProxyFileSystem(vfs::getRealFileSystem()), folders(folders) {}

  /// Adds a file that is being read, and those that it will include.
  void remember(StringRef text) {
    if (!texts.insert(text).second)
      return;
    for (StringRef rest : drop_begin(split(text, "include \"")))
      for (const std::string &folder : folders)
        if (auto included =
                MemoryBuffer::getFile(folder + "/" + rest.split('"').first))
          remember((*included)->getBuffer());
  }

  /// The type that a field is declared with.
  std::string typeOf(StringRef field) const {
    Regex declaration(
        ("^ *(string|code|dag|list<[A-Za-z0-9_<>]*>) +" + field + " *[=;]")
            .str(),
        Regex::Newline);
    for (StringRef text : texts.keys())
      if (SmallVector<StringRef> groups;
          text.contains(field) && declaration.match(text, &groups))
        return groups[1].str();
    return "string";
  }

  std::string rewrite(StringRef text) {
    static const Regex let(
        "^[ \t]*let (append|prepend) +([A-Za-z0-9_]+) *=(.*)");
    std::string rewritten;
    for (StringRef line : split(text, '\n'))
      if (SmallVector<StringRef> groups;
          line.contains("pend ") && let.match(line, &groups))
        rewritten += (typeOf(groups[2]) + " " + groups[2] + marker + groups[1] +
                      Twine(++count) + " =" + groups[3] + "\n")
                         .str();
      else
        (rewritten += line) += '\n';
    return rewritten;
  }

  ErrorOr<std::unique_ptr<vfs::File>>
  openFileForRead(const Twine &path) override {
    ErrorOr<std::unique_ptr<MemoryBuffer>> original =
        getUnderlyingFS().getBufferForFile(path);
    if (!original)
      return original.getError();
    StringRef text = (*original)->getBuffer();
    if (text.contains("let append") || text.contains("let prepend"))
      remember(text);
    std::string name = "/" + utostr(++count);
    copies.addFile(name, 0, MemoryBuffer::getMemBufferCopy(rewrite(text)));
    return copies.openFileForRead(name);
  }

  vfs::InMemoryFileSystem copies;
  std::vector<std::string> folders;
  StringSet<> texts;
  unsigned count = 0;
};

} // namespace

IntrusiveRefCntPtr<vfs::FileSystem>
fileSystemForTableGen(ArrayRef<std::string> includeFolders) {
  if (hasLetAppend())
    return vfs::getRealFileSystem();
  return makeIntrusiveRefCnt<RewritingFileSystem>(includeFolders);
}

void applyLetAppends(RecordKeeper &records) {
  for (StringRef family : {"Op", "AttrOrTypeDef"})
    for (const Record *record :
         records.getAllDerivedDefinitionsIfDefined(family))
      for (const RecordVal &extra : record->getValues()) {
        auto [field, mode] = extra.getName().split(marker);
        RecordVal *base = mode.empty()
                              ? nullptr
                              : const_cast<Record *>(record)->getValue(field);
        if (!base)
          continue;
        const Init *left = base->getValue(), *right = extra.getValue();
        if (mode.starts_with("prepend"))
          std::swap(left, right);
        BinOpInit::BinaryOp join =
            isa<ListRecTy>(base->getType())  ? BinOpInit::LISTCONCAT
            : isa<DagRecTy>(base->getType()) ? BinOpInit::CONCAT
                                             : BinOpInit::STRCONCAT;
        base->setValue(isa<UnsetInit>(base->getValue())
                           ? extra.getValue()
                           : BinOpInit::get(join, left, right, base->getType())
                                 ->Fold(record));
      }
}

} // namespace accfuzz
