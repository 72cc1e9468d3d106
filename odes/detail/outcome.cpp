#include <array>
#include <charconv>

#include <odes/detail/outcome.hpp>

namespace odes::detail {

std::string show(double x) {
  std::array<char, 32> text{};
  return {text.data(),
          std::to_chars(text.data(), text.data() + text.size(), x, std::chars_format::general, 10).ptr};
}

Outcome stepping_failure(Status status, double t, bool fixed_step) {
  const std::string when = " at t = " + show(t);
  switch (status) {
    case Status::non_finite:
      return {status, "f or the state became NaN or infinite" + when +
                          (fixed_step ? "; the solution may blow up there, or the fixed step is too long"
                                      : ", however short the step; check that f is defined there")};
    case Status::too_many_steps:
      return {status,
              "the limit on the number of steps was reached" + when +
                  "; raise max_steps, loosen the tolerances, or use RadauIIA if the problem is stiff"};
    case Status::no_convergence:
      return {status, "the stage equations did not converge" + when +
                          (fixed_step ? "; try a shorter step"
                                      : ", however short the step; check f and its Jacobian there")};
    case Status::singular_matrix:
      return {status,
              "the Newton matrix is singular" + when +
                  "; check that the equations are independent and that each variable appears in them"};
    default:
      return {status, "the step became too small to advance the time" + when +
                          "; the solution may blow up there, or the tolerances are too tight"};
  }
}

}  // namespace odes::detail
