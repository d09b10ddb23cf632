# The script behind accfuzz_embed.

set(entries "")
foreach(name IN LISTS FILES)
  file(READ ${BASE}/${name} bytes HEX)
  string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${bytes}")
  string(APPEND entries "    {\"${name}\", \"${bytes}\"sv},\n")
endforeach()
file(WRITE ${FUNCTION}.cpp "#include \"generators/grammar/Embedded.h\"
using namespace std::literals;
namespace accfuzz {
const EmbeddedFiles &${FUNCTION}() {
  static const EmbeddedFiles files{
${entries}  };
  return files;
}
}
")
