accfuzz_library(accfuzz_oracles SOURCES *.cpp core/*.cpp acc/*.cpp acc/fortran/*.cpp
  LINK accfuzz_compilers accfuzz_backends MLIROpenACCToSCF MLIROpenACCTransforms)
accfuzz_read_ods(AccBuilders.inc mlir/Dialect/OpenACC/OpenACCOps.td --builders)
target_sources(accfuzz_oracles PRIVATE AccBuilders.inc)
target_include_directories(accfuzz_oracles SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
# Thousands of one-line calls: optimizing them costs more than it saves.
set_source_files_properties(acc/GeneratedBuilders.cpp acc/DataBuilders.cpp
                            PROPERTIES COMPILE_OPTIONS -O1)

if(ACCFUZZ_TOOLS)
  # Apart, so that the acc targets do not link OpenMP's passes.
  accfuzz_library(accfuzz_omp SOURCES omp/*.cpp
    LINK accfuzz_oracles MLIROpenMPTransforms MLIROpenMPToLLVM)
endif()
