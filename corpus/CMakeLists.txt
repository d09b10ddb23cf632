file(GLOB files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}
     layouts.json seeds/*.mlir */*/finding.json */*/reproducer*.mlir)
add_library(accfuzz_corpus STATIC)
accfuzz_configure(accfuzz_corpus)
accfuzz_embed(accfuzz_corpus embeddedCorpus
  BASE ${CMAKE_CURRENT_SOURCE_DIR} FILES ${files})
