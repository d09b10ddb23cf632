find_package(GTest REQUIRED CONFIG)

accfuzz_executable(accfuzz_tests OVERLAY SOURCES unit/*.cpp
  LINK accfuzz_generators GTest::gmock_main)
set_target_properties(accfuzz_tests PROPERTIES EXCLUDE_FROM_ALL ON)
add_subdirectory(runtime)
add_subdirectory(offload)
