# What the GPU runner shares needs no LLVM, since a bundle carries it to other
# machines. For the same reason it has no sanitizer.
file(GLOB portable_sources CONFIGURE_DEPENDS portable/*.cpp)
add_library(accfuzz_portable STATIC ${portable_sources})
accfuzz_configure(accfuzz_portable)
target_compile_options(accfuzz_portable PRIVATE -fno-sanitize=all)
set_target_properties(accfuzz_portable PROPERTIES POSITION_INDEPENDENT_CODE ON)

accfuzz_library(accfuzz_support SOURCES *.cpp LINK accfuzz_portable absl::strings)
