#include <array>
#include <charconv>
#include <utility>

#include <odes/detail/outcome.hpp>

namespace odes::detail {

std::string Outcome::message() const { return listed({cause, advice, note}, "; "); }

std::string show(double x, int digits) {
  std::array<char, 32> text{};
  return {text.data(),
          std::to_chars(text.data(), text.data() + text.size(), x, std::chars_format::general, digits).ptr};
}

std::string words(std::initializer_list<std::string_view> pieces) { return listed(pieces, ""); }

std::string suggest(std::string_view before, std::string_view term, std::string_view after) {
  return term.empty() ? "" : words({before, term, after});
}

std::string listed(std::initializer_list<std::string_view> items, std::string_view between) {
  std::string text;
  for (const std::string_view item : items) {
    if (!text.empty() && !item.empty()) text += between;
    text += item;
  }
  return text;
}

Outcome stepping_failure(Status status, double t, bool fixed_step, const Terms& terms) {
  const std::string when = " at t = " + show(t);
  const std::string however = fixed_step ? when : when + ", however short the step";
  const Remedy remedy = fixed_step ? Remedy::shorter_step : Remedy::check_equations;
  const std::string shorten = suggest("give a shorter ", terms.fixed_step);
  const std::string loosen = suggest("raise ", listed({terms.rtol, terms.atol}, " and "));
  const auto unless_it_blows_up = [](const std::string& advice) {
    return listed({"the solution may blow up there", advice}, "; if not, ");
  };
  switch (status) {
    case Status::non_finite:
      return {status, "f or the state became NaN or infinite" + however, remedy,
              fixed_step ? unless_it_blows_up(shorten) : "check that f is defined there"};
    case Status::too_many_steps:
      return {status, "the limit on the number of steps was reached" + when, Remedy::more_steps,
              either({suggest("raise ", terms.max_steps), suggest("lower ", terms.t_end), loosen})};
    case Status::no_convergence:
      return {status, "the stage equations did not converge" + however, remedy,
              unless_it_blows_up(fixed_step ? shorten : "check f and its Jacobian")};
    case Status::singular_matrix:
      return {status, "the Newton matrix is singular" + when, Remedy::check_equations,
              "check that the equations are independent and that each variable appears in them"};
    default:
      return {status, "the step became too small to advance the time" + when, Remedy::looser_tolerance,
              unless_it_blows_up(either({loosen, suggest("give more ", terms.digits)}))};
  }
}

Outcome refusal(std::string cause, std::string advice) {
  return {Status::invalid_input, std::move(cause), Remedy::correct_input, std::move(advice)};
}

Outcome pole(double t) {
  return {Status::non_finite, "a denominator reaches 0 at t = " + show(t) + ", where f is infinite",
          Remedy::check_equations, "end the run before then, or keep the denominator from 0"};
}

Outcome chattering(const std::string& what, double t, std::size_t line) {
  return {Status::chattering, what + " at t = " + show(t), Remedy::model_the_contact,
          "end the run before then, or give the resting or sliding motion equations of its own", line};
}

}  // namespace odes::detail
