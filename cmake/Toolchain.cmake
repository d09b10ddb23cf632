# Compiler settings, and the functions that declare every target.

if(NOT CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
  message(FATAL_ERROR "accfuzz needs Clang, for libFuzzer. Use "
                      "`cmake --preset default` or set CMAKE_CXX_COMPILER.")
endif()

# MLIR 22's headers do not compile as C++23 with libstdc++ 12.
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)

find_program(ACCFUZZ_CCACHE ccache)
if(ACCFUZZ_CCACHE AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
  # Relative paths let every checkout share one cache, overlay included.
  set(CMAKE_CXX_COMPILER_LAUNCHER env CCACHE_BASEDIR=${PROJECT_SOURCE_DIR}
      CCACHE_NOHASHDIR=1 ${ACCFUZZ_CCACHE})
endif()

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CXX_FLAGS MATCHES "(^| )-O")
  add_compile_options(-O2)
endif()
# Assertions are on everywhere: the linker keeps one copy of each inline
# function, and it must not be a copy without them.
add_compile_options(-UNDEBUG -D_GLIBCXX_ASSERTIONS)
if(NOT LLVM_ENABLE_RTTI)
  add_compile_options(-fno-rtti)
endif()
include_directories(SYSTEM ${LLVM_INCLUDE_DIRS} ${MLIR_INCLUDE_DIRS})

# Whoever links the libraries needs these two lists as well.
set(ACCFUZZ_COMPILE_OPTIONS)
set(ACCFUZZ_LINK_OPTIONS -fuse-ld=lld -Wl,--gc-sections)
if(ACCFUZZ_ASAN)
  # With recovery, a report becomes a verdict and the process goes on.
  list(APPEND ACCFUZZ_COMPILE_OPTIONS -fsanitize=address -fsanitize-recover=address)
  list(APPEND ACCFUZZ_LINK_OPTIONS -fsanitize=address)
endif()
add_compile_options(${ACCFUZZ_COMPILE_OPTIONS})
add_link_options(${ACCFUZZ_LINK_OPTIONS})
# A sysroot from scripts/get-llvm has a newer C library than this machine.
if(CMAKE_SYSROOT)
  set(libraries ${CMAKE_SYSROOT}/usr/lib/${CMAKE_LIBRARY_ARCHITECTURE})
  file(GLOB loader ${libraries}/ld-linux*.so.*)
  list(APPEND ACCFUZZ_LINK_OPTIONS
    -Wl,--dynamic-linker=${loader},--disable-new-dtags,-rpath=${LLVM_LIBRARY_DIR}:${libraries})
endif()

if(ACCFUZZ_TOOLS OR ACCFUZZ_LLVM_SOURCE)
  execute_process(
    COMMAND ${CMAKE_CXX_COMPILER} -print-resource-dir
    OUTPUT_VARIABLE clang_resources OUTPUT_STRIP_TRAILING_WHITESPACE)
  find_library(ACCFUZZ_LIBFUZZER REQUIRED
    NAMES clang_rt.fuzzer_no_main-${CMAKE_SYSTEM_PROCESSOR} clang_rt.fuzzer_no_main
    HINTS ${clang_resources}/lib/linux ${clang_resources}/lib/${LLVM_HOST_TRIPLE})
endif()

if(LLVM_LINK_LLVM_DYLIB)
  set(ACCFUZZ_LLVM_LIBRARIES LLVM)
else()
  set(ACCFUZZ_LLVM_LIBRARIES LLVMSupport LLVMSymbolize LLVMDemangle)
endif()

function(accfuzz_configure target)
  target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>)
  target_compile_options(${target} PRIVATE -Wall -Wextra
    -Wno-missing-designated-field-initializers
    $<$<BOOL:${ACCFUZZ_WERROR}>:-Werror>)
endfunction()

# For what a bundle carries to other machines: no sanitizer, and no sysroot.
function(accfuzz_configure_portable target)
  accfuzz_configure(${target})
  set(options -fno-sanitize=all $<$<BOOL:${CMAKE_SYSROOT}>:--sysroot=/>)
  target_compile_options(${target} PRIVATE ${options})
  target_link_options(${target} PRIVATE ${options})
  set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON)
endfunction()

# accfuzz_library(accfuzz_NAME [SOURCES glob...] [EXCEPT file...] [LINK target...])
# Other projects know it as accfuzz::NAME.
function(accfuzz_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;EXCEPT;LINK")
  file(GLOB sources CONFIGURE_DEPENDS ${arg_SOURCES})
  list(TRANSFORM arg_EXCEPT PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/)
  list(REMOVE_ITEM sources ${arg_EXCEPT})
  add_library(${name} STATIC ${sources})
  accfuzz_configure(${name})
  target_link_libraries(${name} PUBLIC ${arg_LINK} ${ACCFUZZ_LLVM_LIBRARIES})
  target_include_directories(${name} SYSTEM INTERFACE
    ${LLVM_INCLUDE_DIRS} ${MLIR_INCLUDE_DIRS})
  target_compile_features(${name} INTERFACE cxx_std_20)
  target_compile_options(${name} INTERFACE ${ACCFUZZ_COMPILE_OPTIONS})
  target_link_options(${name} INTERFACE ${ACCFUZZ_LINK_OPTIONS})
  string(REPLACE accfuzz_ "" short ${name})
  set_target_properties(${name} PROPERTIES EXPORT_NAME ${short})
  add_library(accfuzz::${short} ALIAS ${name})
endfunction()

# accfuzz_executable(NAME [OVERLAY] [SOURCES glob...] [LINK target...])
function(accfuzz_executable name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "OVERLAY" "" "SOURCES;LINK")
  file(GLOB sources CONFIGURE_DEPENDS ${arg_SOURCES})
  add_executable(${name} ${sources})
  accfuzz_configure(${name})
  target_link_libraries(${name} PRIVATE ${arg_LINK} accfuzz_quarantine ${ACCFUZZ_LLVM_LIBRARIES})
  if(arg_OVERLAY AND TARGET accfuzz_overlay)
    target_link_libraries(${name} PRIVATE accfuzz_overlay)
  endif()
endfunction()
