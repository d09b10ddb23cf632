# `cmake --install`, find_package(accfuzz) and the Debian package.

set(include_folder ${CMAKE_INSTALL_INCLUDEDIR}/accfuzz)
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/accfuzz)

set(exported accfuzz-ods accfuzz_portable accfuzz_support accfuzz_quarantine
             accfuzz_generators accfuzz_compilers
             accfuzz_programs accfuzz_runtime accfuzz_oracles accfuzz_corpus
             accfuzz_triage accfuzz_fuzzers)
if(ACCFUZZ_RAPIDCHECK)
  list(APPEND exported accfuzz_rapidcheck)
endif()
if(ACCFUZZ_TOOLS)
  list(APPEND exported accfuzz_host_runtime accfuzz_offload accfuzz_offload_core)
  # Never strip them: signatures are read from their own line tables.
  install(TARGETS accfuzz)
  install(TARGETS accfuzz-omp OPTIONAL)
else()
  list(APPEND exported accfuzz_no_backends)
endif()
install(TARGETS ${exported} EXPORT accfuzz INCLUDES DESTINATION ${include_folder})
install(EXPORT accfuzz NAMESPACE accfuzz:: FILE Targets.cmake DESTINATION ${package_folder})
install(DIRECTORY compilers corpus fuzzers generators oracles runtime support triage
        DESTINATION ${include_folder} FILES_MATCHING PATTERN *.h
        REGEX "/corpus/(findings|seeds)$|/(absent|main)$" EXCLUDE)
install(FILES LICENSE README.md TYPE DOC)
install(DIRECTORY docs examples TYPE DOC)

include(CMakePackageConfigHelpers)
configure_file(cmake/accfuzzConfig.cmake.in package/accfuzzConfig.cmake @ONLY)
write_basic_package_version_file(package/accfuzzConfigVersion.cmake
                                 COMPATIBILITY SameMinorVersion)
install(DIRECTORY ${PROJECT_BINARY_DIR}/package/ DESTINATION ${package_folder})
install(FILES cmake/EmbedFiles.cmake cmake/Generate.cmake cmake/Grammar.h.in
        DESTINATION ${package_folder})

set(CPACK_PACKAGE_CONTACT "The accfuzz project" CACHE STRING "The package's maintainer")
set(CPACK_GENERATOR DEB)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_RESOURCE_FILE_LICENSE ${PROJECT_SOURCE_DIR}/LICENSE)
set(CPACK_PACKAGE_DESCRIPTION
    "It generates IR from a dialect's ODS, and hands over each fault once, reduced.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS mlir-${LLVM_VERSION_MAJOR}-tools)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "flang-${LLVM_VERSION_MAJOR}, \
libmlir-${LLVM_VERSION_MAJOR}-dev, lld-${LLVM_VERSION_MAJOR}, libabsl-dev, librapidcheck-dev")
include(CPack)
