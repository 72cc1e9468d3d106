#include <array>
#include <charconv>

#include <odes/detail/outcome.hpp>

namespace odes::detail {

std::string Outcome::message() const {
  std::string text = cause;
  for (const std::string* part : {&advice, &note}) {
    if (!part->empty()) text += (text.empty() ? "" : "; ") + *part;
  }
  return text;
}

std::string show(double x) {
  std::array<char, 32> text{};
  return {text.data(),
          std::to_chars(text.data(), text.data() + text.size(), x, std::chars_format::general, 10).ptr};
}

Outcome stepping_failure(Status status, double t, bool fixed_step) {
  const std::string when = " at t = " + show(t);
  const std::string however = fixed_step ? when : when + ", however short the step";
  const Remedy remedy = fixed_step ? Remedy::shorter_step : Remedy::check_equations;
  switch (status) {
    case Status::non_finite:
      return {status, "f or the state became NaN or infinite" + however, remedy,
              fixed_step ? "the solution may blow up there, or the fixed step is too long"
                         : "check that f is defined there"};
    case Status::too_many_steps:
      return {status, "the limit on the number of steps was reached" + when, Remedy::more_steps,
              "raise max_steps, loosen the tolerances, or use RadauIIA if the problem is stiff"};
    case Status::no_convergence:
      return {status, "the stage equations did not converge" + however, remedy,
              fixed_step ? "try a shorter step"
                         : "the solution may blow up there; if not, check f and its Jacobian"};
    case Status::singular_matrix:
      return {status, "the Newton matrix is singular" + when, Remedy::check_equations,
              "check that the equations are independent and that each variable appears in them"};
    default:
      return {status, "the step became too small to advance the time" + when, Remedy::looser_tolerance,
              "the solution may blow up there, or the tolerances are too tight"};
  }
}

Outcome refusal(const std::string& complaint) {
  const std::size_t split = complaint.find("; ");
  return {Status::invalid_input, complaint.substr(0, split), Remedy::correct_input,
          split == std::string::npos ? "" : complaint.substr(split + 2)};
}

Outcome chattering(const std::string& what, double t) {
  return {Status::chattering, what + " at t = " + show(t), Remedy::model_the_contact,
          "end the run before then, or give the resting or sliding motion equations of its own"};
}

}  // namespace odes::detail
