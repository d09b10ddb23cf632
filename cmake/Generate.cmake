# Sources that are made at build time. It is installed, for other projects.

# accfuzz_read_ods(OUTPUT FILE.td [accfuzz-ods flag...])
function(accfuzz_read_ods output ods)
  find_file(ods_path ${ods} PATHS ${CMAKE_CURRENT_SOURCE_DIR} ${MLIR_INCLUDE_DIRS}
            NO_DEFAULT_PATH NO_CACHE REQUIRED)
  list(TRANSFORM MLIR_INCLUDE_DIRS PREPEND -I OUTPUT_VARIABLE includes)
  add_custom_command(OUTPUT ${output}
    COMMAND ${CMAKE_COMMAND} -E env ASAN_OPTIONS=allow_user_poisoning=0:detect_leaks=0
            $<TARGET_FILE:accfuzz::accfuzz-ods> ${ods_path} ${includes} ${ARGN} -o ${output}
    DEPENDS accfuzz::accfuzz-ods ${ods_path} VERBATIM)
endfunction()

# accfuzz_embed(TARGET FUNCTION BASE folder FILES relative-path...)
# Defines `const accfuzz::EmbeddedFiles &FUNCTION()` in TARGET.
function(accfuzz_embed target function)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" "BASE" "FILES")
  list(TRANSFORM arg_FILES PREPEND ${arg_BASE}/ OUTPUT_VARIABLE paths)
  set(script ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/EmbedFiles.cmake)
  add_custom_command(OUTPUT ${function}.cpp
    COMMAND ${CMAKE_COMMAND} -DFUNCTION=${function} -DBASE=${arg_BASE}
            "-DFILES=${arg_FILES}" -P ${script}
    DEPENDS ${paths} ${script} VERBATIM)
  target_sources(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/${function}.cpp)
endfunction()

# accfuzz_add_grammar(TARGET DIALECT FILE.td [-I folder]...)
# Gives TARGET the header `DIALECT.grammar.h`, which defines
# `const Grammar &accfuzz::DIALECTGrammar()`.
function(accfuzz_add_grammar target dialect ods)
  set(folder ${CMAKE_CURRENT_BINARY_DIR})
  accfuzz_read_ods(${dialect}.grammar ${ods} --dialect ${dialect} ${ARGN})
  accfuzz_embed(${target} ${dialect}GrammarFiles BASE ${folder} FILES ${dialect}.grammar)
  configure_file(${CMAKE_CURRENT_FUNCTION_LIST_DIR}/Grammar.h.in ${dialect}.grammar.h @ONLY)
  target_include_directories(${target} PUBLIC ${folder})
endfunction()
