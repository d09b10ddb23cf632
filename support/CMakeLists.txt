# What the GPU runner shares needs no LLVM, since a bundle carries it to other
# machines. For the same reason it has no sanitizer.
file(GLOB portable_sources CONFIGURE_DEPENDS portable/*.cpp)
add_library(accfuzz_portable STATIC ${portable_sources})
accfuzz_configure(accfuzz_portable)
target_compile_options(accfuzz_portable PRIVATE -fno-sanitize=all)
set_target_properties(accfuzz_portable PROPERTIES POSITION_INDEPENDENT_CODE ON)

accfuzz_library(accfuzz_support SOURCES *.cpp EXCEPT QuarantineFree.cpp
  LINK accfuzz_portable absl::strings)
accfuzz_library(accfuzz_quarantine SOURCES QuarantineFree.cpp LINK accfuzz_support)
# Whole, or the linker would be content with the C library's `free`.
target_link_options(accfuzz_quarantine INTERFACE
  LINKER:--whole-archive,$<TARGET_FILE:accfuzz::quarantine>,--no-whole-archive)
