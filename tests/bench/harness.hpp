// Times several pieces of work in one run, interleaved, so that their ratios can be trusted.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

namespace bench {

/// Registers one piece of work. It is timed on the wall clock if it uses threads, else on the thread's own.
void add(const std::string& name, std::function<void()> work, bool uses_threads = false);

/// Runs what was added under Google Benchmark, which takes its usual flags, and returns the shortest time
/// of each piece in seconds. Pieces that --benchmark_filter leaves out are absent.
std::map<std::string, double> run(int argc, char** argv, int repetitions, double seconds_per_repetition);

/// Prints a line of the table of ratios, and whether the ratio reaches the target.
void print_ratio(const std::string& label, double ratio, double target);

/// The numbers that a shell command prints.
std::vector<double> figures_of(const std::string& command);

/// The figures that heyoka_peer.py prints for these arguments. None unless HEYOKA_PYTHON names a Python that
/// has heyoka.
std::vector<double> heyoka(const std::string& arguments);

}  // namespace bench
