import os

import lit.formats

parameters = lit_config.params
build: str = parameters["build"]
llvm: str = os.path.normpath(parameters["llvm"])
tests: str = os.path.dirname(os.path.dirname(__file__))

config.name = "accfuzz"
config.suffixes = [".test"]
config.test_format = lit.formats.ShTest(execute_external=True)
config.test_source_root = os.path.dirname(__file__)
config.test_exec_root = os.path.join(build, "tests", "cli")
config.environment["PATH"] = os.pathsep.join(
    [os.path.join(build, "bin"), os.path.join(llvm, "bin"), os.environ["PATH"]]
    # A build tree may lack FileCheck and its like.
    + ["/usr/lib/llvm-22/bin"]
)
config.substitutions += [
    # In the linked version's syntax.
    ("%cases", os.path.join(build, "tests", "cases")),
    ("%checkout", os.path.dirname(tests)),
    ("%llvm_source", parameters["llvm_source"]),
    ("%llvm", llvm),
    # tests/CMakeLists.txt explains the macro.
    ("%cxx", parameters["cxx"] + " -DGTEST_HAS_CXXABI_H_=0"),
    # `%exits N COMMAND` passes if the command exits with N.
    ("%exits", "bash -c '\"${@:2}\"; test $? -eq $1' exits"),
    # Starts in an empty folder of the test's own.
    ("%fresh", "rm -rf %t && mkdir -p %t && cd %t"),
]

if parameters["llvm_source"]:
    config.available_features.add("overlay")
if os.path.exists(os.path.join(llvm, "bin", "flang")):
    config.available_features.add("flang")
if os.path.isdir(os.path.join(parameters["llvm_source"], "flang/test/Lower/OpenACC")):
    config.available_features.add("flang-tests")
# Tests of upstream's own faults hold for the release that has them.
config.available_features.add("mlir-" + parameters["llvm_version"])
