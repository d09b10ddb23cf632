accfuzz_library(accfuzz_generators SOURCES *.cpp acc/*.cpp)
add_subdirectory(program)
