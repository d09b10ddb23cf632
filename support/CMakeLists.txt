# What the GPU runner shares needs no LLVM.
file(GLOB portable_sources CONFIGURE_DEPENDS portable/*.cpp)
add_library(accfuzz_portable STATIC ${portable_sources})
accfuzz_configure_portable(accfuzz_portable)

accfuzz_library(accfuzz_support SOURCES *.cpp EXCEPT QuarantineFree.cpp
  LINK accfuzz_portable absl::strings)
accfuzz_library(accfuzz_quarantine SOURCES QuarantineFree.cpp LINK accfuzz_support)
# Whole, or the linker would be content with the C library's `free`.
target_link_options(accfuzz_quarantine INTERFACE
  LINKER:--whole-archive,$<TARGET_FILE:accfuzz::quarantine>,--no-whole-archive)
