#include "benchmarks/compare/Causes.h"
#include "llvm/Support/FormatVariadic.h"
#include <cmath>

using namespace llvm;

namespace accfuzz::bench {

constexpr int width = 720, height = 360;
constexpr int left = 56, right = width - 88, top = 44, bottom = height - 48;
/// The time axis is logarithmic, since most causes come in the first seconds.
constexpr double firstSecond = 0.1;

static std::string label(double x, double y, StringRef anchor,
                         const std::string &text, StringRef colour = "#333") {
  return formatv(R"(<text x="{0:F1}" y="{1:F1}" text-anchor="{2}" fill="{3}">)"
                 "{4}</text>\n",
                 x, y, anchor, colour, text);
}

static std::string gridLine(double x, double y, double toX, double toY) {
  return formatv(R"(<path d="M{0:F1} {1:F1}L{2:F1} {3:F1}" stroke="#ddd"/>)"
                 "\n",
                 x, y, toX, toY);
}

std::string writePlot(ArrayRef<Contender> contenders, const Causes &causes) {
  double lastSecond = 1;
  size_t most = 1;
  for (const Contender &contender : contenders)
    for (const Run &run : contender.runs) {
      lastSecond = std::max(lastSecond, run.statistics.seconds);
      most = std::max(most, causes.times(run).size());
    }
  size_t step = most > 60 ? 20 : 10;
  most = alignTo(most, step);
  auto x = [&](double seconds) {
    return left + (right - left) *
                      std::log(std::max(seconds / firstSecond, 1.0)) /
                      std::log(lastSecond / firstSecond);
  };
  auto y = [&](double count) { return bottom - (bottom - top) * count / most; };

  std::string svg =
      formatv(R"(<svg xmlns="http://www.w3.org/2000/svg" width="{0}" )"
              R"(height="{1}" font-family="sans-serif" font-size="13">)"
              "\n"
              R"(<rect width="{0}" height="{1}" fill="white"/>)"
              "\n",
              width, height);
  svg += label(left, top - 20, "start",
               "Distinct confirmed causes, a line for each run");
  svg += label((left + right) / 2.0, height - 10, "middle", "seconds");
  for (size_t count = 0; count <= most; count += step)
    svg += gridLine(left, y(count), right, y(count)) +
           label(left - 8, y(count) + 4, "end", std::to_string(count));
  for (int64_t seconds = 1; seconds <= lastSecond; seconds *= 10)
    svg += gridLine(x(seconds), top, x(seconds), bottom) +
           label(x(seconds), bottom + 18, "middle", std::to_string(seconds));

  for (const Contender &contender : contenders) {
    StringRef colour = &contender == &contenders.back() ? "#0b62c4" : "#c4570b";
    double total = 0;
    for (const Run &run : contender.runs) {
      std::vector<double> times = causes.times(run);
      svg += formatv(R"(<path fill="none" stroke="{0}" stroke-width="2" )"
                     R"(opacity="0.7" d="M{1} {2})",
                     colour, left, bottom);
      for (auto [index, seconds] : enumerate(times))
        svg += formatv("H{0:F1}V{1:F1}", x(seconds), y(index + 1));
      svg += formatv("H{0:F1}\"/>\n", x(run.statistics.seconds));
      total += times.size();
    }
    svg += label(right + 8, y(total / contender.runs.size()) + 4, "start",
                 contender.name, colour);
  }
  return svg + "</svg>\n";
}

} // namespace accfuzz::bench
