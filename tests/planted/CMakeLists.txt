set(generated)
list(TRANSFORM MLIR_INCLUDE_DIRS PREPEND -I OUTPUT_VARIABLE includes)
function(planted_tablegen name generator)
  foreach(kind IN ITEMS h:decls cpp:defs)
    string(REPLACE ":" ";" kind ${kind})
    list(GET kind 0 extension)
    list(GET kind 1 action)
    add_custom_command(OUTPUT ${name}.${extension}.inc
      COMMAND mlir-tblgen -gen-${generator}-${action} ${ARGN} ${includes}
              ${CMAKE_CURRENT_SOURCE_DIR}/Planted.td -o ${name}.${extension}.inc
      DEPENDS Planted.td VERBATIM)
    list(APPEND generated ${name}.${extension}.inc)
  endforeach()
  set(generated ${generated} PARENT_SCOPE)
endfunction()
planted_tablegen(PlantedDialect dialect -dialect=planted)
planted_tablegen(PlantedAttributes attrdef -attrdefs-dialect=planted)
planted_tablegen(PlantedOps op -op-include-regex=^planted)
accfuzz_read_ods(planted.grammar Planted.td --dialect planted)
accfuzz_read_ods(PlantedBuilders.inc Planted.td --dialect planted --builders)

accfuzz_library(accfuzz_planted SOURCES Planted.cpp Pass.cpp Linked.cpp LINK accfuzz_oracles)
target_sources(accfuzz_planted PRIVATE ${generated} PlantedBuilders.inc)
target_include_directories(accfuzz_planted SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
accfuzz_embed(accfuzz_planted plantedGrammar BASE ${CMAKE_CURRENT_BINARY_DIR} FILES planted.grammar)
set_source_files_properties(Planted.cpp Pass.cpp PROPERTIES COMPILE_OPTIONS "${ACCFUZZ_UNDER_TEST_FLAGS}")

accfuzz_executable(accfuzz-planted SOURCES CliMain.cpp LINK accfuzz_cli accfuzz_planted)
accfuzz_executable(planted-opt SOURCES OptMain.cpp
  LINK accfuzz_planted MLIROptLib MLIRRegisterAllDialects ${ACCFUZZ_LIBFUZZER})
