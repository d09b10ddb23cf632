/// The cuda backend and the bundle, without a GPU.

#include "runtime/offload/Bundle.h"
#include "runtime/offload/compiler/Compiler.h"
#include "tests/offload/Samples.h"
#include <fstream>

namespace accfuzz::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

#ifdef ACCFUZZ_DRIVER_DOUBLE
constexpr std::string_view doubleFolder = ACCFUZZ_DRIVER_DOUBLE;
#else
constexpr std::string_view doubleFolder;
#endif
constexpr const char *faultVariable = "ACCFUZZ_DRIVER_FAULT";

std::string describe(const OffloadOptions &options) {
  llvm::Expected<std::string> device = describeDevice(options);
  return device ? *device : "error: " + toString(device.takeError());
}

TEST(Cuda, NoDriverIsAnErrorAndNeverAFallback) {
  Folder folder;
  OffloadOptions options = {.backend = Backend::Cuda,
                            .driver = folder / "libcuda.so.1"};
  EXPECT_THAT(describe(options), HasSubstr("error: no CUDA driver"));
  OffloadResult result =
      runOffloaded(Parsed(barrierProgram()).get(), options)[0];
  EXPECT_EQ(result.status, OffloadResult::Status::NoDevice);
  EXPECT_EQ(result.output + result.device, "");
}

TEST(Cuda, PtxasAcceptsThePtx) {
  if (std::string_view(ACCFUZZ_PTXAS).empty())
    GTEST_SKIP() << "no ptxas";
  std::vector<std::string> texts = Samples::generated(programCount(30)).texts;
  texts.insert(texts.end(), {reductionProgram(), barrierProgram()});
  Samples samples(texts);
  Folder folder;
  size_t checked = 0;
  for (const offload::Program &program :
       offload::compileBatch(samples.modules, Backend::Cuda)) {
    if (program.kernelCount == 0)
      continue;
    ++checked;
    std::ofstream(folder / "a.ptx") << program.ptx;
    ASSERT_EQ(folder.run("'" ACCFUZZ_PTXAS "' -arch=sm_90 -Werror a.ptx"), 0)
        << folder.output << program.ptx;
  }
  EXPECT_GT(checked, texts.size() / 2);
}

class Double : public testing::Test {
protected:
  void SetUp() override {
    if (doubleFolder.empty())
      GTEST_SKIP() << "no cuda.h, so no double of the driver";
  }

  std::vector<std::string> differences(const std::string &fault,
                                       const std::vector<std::string> &texts) {
    ScopedVariable injected(faultVariable, fault);
    Samples samples(texts);
    return samples.differences(runOffloaded(samples.modules, options));
  }

  OffloadOptions options = {.backend = Backend::Cuda,
                            .driver =
                                std::string(doubleFolder) + "/libcuda.so.1"};
};

TEST_F(Double, GeneratedProgramsAgree) {
  EXPECT_EQ(describe(options),
            "cuda: Test double (sm_90), driver for CUDA 12.4");
  Samples samples = Samples::generated(programCount(100));
  samples.expectAgreement(runOffloaded(samples.modules, options));
  EXPECT_THAT(differences("", {reductionProgram(), barrierProgram()}),
              ElementsAre("", ""));
}

TEST_F(Double, TheLargestBlockFits) {
  EXPECT_THAT(differences("", {programWith(R"(
    acc.parallel num_workers(%c100 : index) vector_length(%c100 : index) {
      acc.yield
    })")}),
              ElementsAre(""));
}

TEST_F(Double, AnUnusableDeviceIsNoProgramsFault) {
  for (auto [fault, message] : {std::pair("no-device", "CUDA_ERROR_NO_DEVICE"),
                                std::pair("old-device", "older than sm_70"),
                                std::pair("out-of-memory", "OUT_OF_MEMORY"),
                                std::pair("no-compiler", "COMPILER_NOT_FOUND")})
    EXPECT_THAT(differences(fault, {barrierProgram()}),
                ElementsAre(AllOf(HasSubstr("no device"), HasSubstr(message))));
}

TEST_F(Double, FailuresArePinnedAndTheBatchGoesOn) {
  options.timeout = std::chrono::seconds(2);
  for (auto [fault, message] :
       {std::pair("crash", "faulted: the process ended"),
        std::pair("hang", "hung"),
        std::pair("wild-pointers", "CUDA_ERROR_ILLEGAL_ADDRESS"),
        std::pair("bad-ptx", "INVALID_PTX: an injected complaint")})
    EXPECT_THAT(differences(fault, std::vector(3, barrierProgram())),
                ElementsAre("", HasSubstr(message), ""));
}

TEST_F(Double, PlantedFaultsAreCaught) {
  for (auto [fault, message] : {std::pair("short-grid", "a kernel saw 2x1x1"),
                                std::pair("short-copy", "output line"),
                                std::pair("long-copy", "guard zone"),
                                std::pair("lost-update", "output line")})
    EXPECT_THAT(differences(fault, {reductionProgram()}),
                ElementsAre(HasSubstr(message)));
  EXPECT_THAT(differences("no-barriers", {barrierProgram()}),
              ElementsAre(HasSubstr("output line")));
  EXPECT_THAT(differences("lost-wait", {reductionProgram()}),
              ElementsAre(AnyOf(HasSubstr("output line"),
                                HasSubstr("freed device memory"))));
}

class Bundle : public Double {
protected:
  BundleSummary write(const Samples &samples) {
    std::vector<BundleEntry> entries;
    entries.reserve(samples.texts.size());
    for (size_t index = 0; index < samples.texts.size(); ++index)
      entries.push_back({samples.texts[index], "label " + std::to_string(index),
                         samples.modules[index], samples.expected[index]});
    return llvm::cantFail(writeBundle(folder / "b.tar.gz", entries));
  }

  /// As on a machine that has only the archive.
  int check(const std::string &fault = "") {
    ScopedVariable injected(faultVariable, fault);
    return folder.run("tar -xzOf b.tar.gz accfuzz-bundle/gpu-check | "
                      "LD_LIBRARY_PATH='" +
                      std::string(doubleFolder) + "' sh -s b.tar.gz --jobs 2");
  }

  BundleResults results() {
    return llvm::cantFail(readBundleResults(folder / "gpu-results.json"));
  }

  Folder folder;
};

TEST_F(Bundle, PassesAndCountsWhatIsUnsupported) {
  std::vector<std::string> texts = Samples::generated(20).texts;
  texts.push_back(programWith("func.call @main() : () -> ()"));
  BundleSummary summary = write(Samples(texts));
  EXPECT_EQ(summary.programs, 20U);
  ASSERT_EQ(check(), 0) << folder.output;
  BundleResults read = results();
  EXPECT_THAT(read.device, HasSubstr("Test double"));
  EXPECT_EQ(read.agreed, 20U);
  EXPECT_EQ(read.caught, 6U);
  EXPECT_EQ(read.unsupported.size(), 1U);
  EXPECT_EQ(read.unsupported, summary.unsupported);
  EXPECT_TRUE(read.isConclusive() && read.failures.empty());
}

TEST_F(Bundle, ResultsAloneNameTheFailure) {
  Samples samples({barrierProgram(), reductionProgram() + "// \"é\\\t"});
  write(samples);
  ASSERT_EQ(check("lost-update"), 1) << folder.output;
  BundleResults read = results();
  ASSERT_EQ(read.failures.size(), 1U);
  EXPECT_EQ(read.failures[0].text, samples.texts[1]);
  EXPECT_EQ(read.failures[0].label, "label 1");
  EXPECT_THAT(read.failures[0].problem, HasSubstr("output line 1"));
}

/// The right output for this program is the bundle's planted wrong one.
TEST_F(Bundle, AWrongExpectationThatIsMissedSpoilsTheRun) {
  Samples samples({barrierProgram()});
  samples.expected[0].output.pop_back();
  write(samples);
  EXPECT_NE(check(), 0);
  EXPECT_THAT(folder.output, HasSubstr("2 of 3 wrong expectations"));
  EXPECT_FALSE(results().isConclusive());
}

TEST_F(Bundle, SaysWhenItCannotRun) {
  write(Samples({barrierProgram()}));
  EXPECT_EQ(check("no-device"), 2);
  EXPECT_THAT(folder.output, HasSubstr("CUDA_ERROR_NO_DEVICE"));
  EXPECT_EQ(folder.run("tar -xzf b.tar.gz && head -c 9999 b.tar.gz >cut && "
                       "sh accfuzz-bundle/gpu-check cut"),
            2);
  EXPECT_EQ(folder.run("chmod +x accfuzz-bundle/runner && "
                       "ldd accfuzz-bundle/runner"),
            0);
  EXPECT_THAT(folder.output,
              AllOf(HasSubstr("libc.so"), Not(HasSubstr("libstdc++")),
                    Not(HasSubstr("LLVM"))));
}

TEST_F(Bundle, ARunnerThatDoesNotStartIsNoWrongResult) {
  write(Samples({barrierProgram()}));
  EXPECT_EQ(folder.run("tar -xzf b.tar.gz && "
                       "echo 'echo version GLIBC_2.34 not found >&2; exit 1' "
                       ">accfuzz-bundle/runner && "
                       "tar -czf old.tar.gz accfuzz-bundle && sh "
                       "accfuzz-bundle/gpu-check old.tar.gz"),
            2);
  EXPECT_THAT(folder.output,
              HasSubstr("does not start on this machine: version GLIBC_2.34"));
}

TEST(BundleResults, OtherFilesAreRefused) {
  Folder folder;
  std::string cut = R"({"format": "accfuzz-gpu-check", "device": "x"})";
  EXPECT_TRUE(isBundleResults(cut));
  EXPECT_FALSE(isBundleResults("module {}"));
  std::ofstream(folder / "cut.json") << cut;
  EXPECT_THAT(toString(readBundleResults(folder / "cut.json").takeError()),
              HasSubstr("missing value"));
}

} // namespace
} // namespace accfuzz::test
