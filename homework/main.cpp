#include <cstdio>
#include <cstdlib>
#include <exception>
#include <new>
#include <string>

#include <lufac/simd/isa.hpp>
#include <odes/simulation/request.hpp>

#include "homework/commands/commands.hpp"
#include "homework/commands/options/command.hpp"
#include "homework/io/output/atomic_file.hpp"
#include "homework/io/output/printout.hpp"

namespace homework {
namespace {

std::vector<Command> all_commands() {
  return {homework_command(),  double_pendulum_command(), pendulum_command(),   chain_command(),
          robertson_command(), compare_command(),         run_command(),        sweep_command(),
          fit_command(),       sensitivities_command(),   equilibria_command(), lufac_command(),
          lsolve_command(),    usolve_command(),          solve_command(),      check_command(),
          time_lu_command(),   grade_command(),           verify_command()};
}

void check_isa_setting() {
  const char* const setting = std::getenv(lufac::simd::isa_variable);
  if (setting != nullptr && *setting != '\0' && !lufac::simd::parse_isa(setting))
    refuse("{} must be baseline, avx2 or avx512, not '{}'", lufac::simd::isa_variable, setting);
}

ExitCode report(const std::string& message, ExitCode code) {
  print_error(message);
  return code;
}

ExitCode run(int argc, const char* const* argv) {
  try {
    remove_unfinished_files_on_signals();
    check_isa_setting();
    const ExitCode code = run_command_line(all_commands(), argc, argv);
    if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0) {
      throw EnvironmentError("cannot write to standard output: the disk is full, or the reader has gone");
    }
    return code;
  } catch (const NumericalFailure& error) {
    return report(error.what(), ExitCode::failed);
  } catch (const UsageError& error) {
    print_error(error.what());
    if (!error.excerpt.empty()) std::fprintf(stderr, "%s\n", error.excerpt.c_str());
    return ExitCode::bad_usage;
  } catch (const odes::simulation::Refusal& refusal) {
    return report(refusal.what(), ExitCode::bad_usage);
  } catch (const std::bad_alloc&) {
    return report("out of memory", ExitCode::environment);
  } catch (const std::exception& error) {
    return report(error.what(), ExitCode::environment);
  }
}

}  // namespace
}  // namespace homework

int main(int argc, char** argv) { return static_cast<int>(homework::run(argc, argv)); }
