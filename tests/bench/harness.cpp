#include "tests/bench/harness.hpp"

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <utility>
#include <vector>

#include <benchmark/benchmark.h>

namespace bench {
namespace {

class ShortestTimes : public benchmark::BenchmarkReporter {
 public:
  bool ReportContext(const Context& context) override {
    PrintBasicContext(&GetErrorStream(), context);
    return true;
  }

  void ReportRuns(const std::vector<Run>& runs) override {
    for (const Run& run : runs) {
      if (run.run_type != Run::RT_Iteration) continue;
      const double total =
          run.run_name.time_type.empty() ? run.cpu_accumulated_time : run.real_accumulated_time;
      const double time = total / static_cast<double>(run.iterations);
      double& shortest = seconds.try_emplace(run.run_name.function_name, time).first->second;
      shortest = std::min(shortest, time);
    }
  }

  std::map<std::string, double> seconds;
};

}  // namespace

void add(const std::string& name, std::function<void()> work, bool uses_threads) {
  auto* const entry =
      benchmark::RegisterBenchmark(name.c_str(), [work = std::move(work)](benchmark::State& state) {
        while (state.KeepRunning()) work();
      });
  if (uses_threads) entry->UseRealTime();
}

std::map<std::string, double> run(int argc, char** argv, int repetitions, double seconds_per_repetition) {
  std::vector<std::string> words{argv[0], "--benchmark_enable_random_interleaving=true",
                                 "--benchmark_repetitions=" + std::to_string(repetitions),
                                 "--benchmark_min_time=" + std::to_string(seconds_per_repetition)};
  words.insert(words.end(), argv + 1, argv + argc);
  std::vector<char*> pointers(words.size());
  std::transform(words.begin(), words.end(), pointers.begin(), [](std::string& word) { return word.data(); });
  int count = static_cast<int>(pointers.size());
  benchmark::Initialize(&count, pointers.data());
  ShortestTimes reporter;
  benchmark::RunSpecifiedBenchmarks(&reporter);
  return reporter.seconds;
}

void print_ratio(const std::string& label, double ratio, double target) {
  std::printf("%-64s %6.2fx  (target %.1fx: %s)\n", label.c_str(), ratio, target,
              ratio >= target ? "met" : "MISSED");
}

std::vector<double> figures_of(const std::string& command) {
  std::vector<double> figures;
  std::FILE* const peer = ::popen(command.c_str(), "r");
  if (peer == nullptr) return figures;
  for (double figure = 0; std::fscanf(peer, "%lf", &figure) == 1;) figures.push_back(figure);
  ::pclose(peer);
  return figures;
}

std::vector<double> heyoka(const std::string& arguments) {
  if (std::getenv("HEYOKA_PYTHON") == nullptr) return {};
  return figures_of("\"$HEYOKA_PYTHON\" - " + arguments + " < '" HEYOKA_PEER "'");
}

}  // namespace bench
