#include <algorithm>
#include <array>
#include <unordered_set>

#include <odes/equations/system/builtins.hpp>
#include <odes/equations/system/model.hpp>
#include <odes/equations/system/unknown_names.hpp>

namespace odes::equations {
namespace {

class GivenNames {
 public:
  GivenNames(const Source& source, const Syntax& syntax) : source_(source), syntax_(syntax) {
    for (const Assignment& start : syntax.starts) given_.push_back(start.target.name);
    variables_.insert(given_.begin(), given_.end());
    for (const Assignment& definition : syntax.definitions) given_.push_back(definition.target.name);
  }

  [[noreturn]] void refuse_name(std::string_view name, Place place, bool is_primed) const {
    const std::string text(name);
    if (arity(name) > 0) source_.fail(place, text + " is a function; write " + text + "(...)");
    const auto function =
        std::ranges::find(syntax_.functions, name, [](const auto& one) { return one.name.name; });
    if (function != syntax_.functions.end()) {
      const std::string time(function->argument);
      source_.fail(place, text + " is a function; write " + text + "(...)" +
                              (is_primed ? ". If it is a variable that starts at " + time + ", give " + time +
                                               " a value"
                                         : ""));
    }
    if (looks_like_derivative(name)) {
      source_.fail(place, "unknown name " + text + "; write a derivative with a prime, as x'");
    }
    std::vector<std::string_view> known{"pi"};
    known.insert(known.end(), given_.begin(), given_.end());
    const bool is_variable = is_primed || is_primed_anywhere(name);
    if (!is_variable || stem_of(name) == name) refuse_if_indexed(text, place);
    if (is_variable) {
      const std::string near = stem_of(name) == name ? suggestion(name, known, "") : "";
      source_.fail(place, text + " has no start value; add " + start_name(text) + " = ..." +
                              (near.size() > 2 ? ", or" + near.substr(1) : ""));
    }
    if (name == "e") source_.fail(place, "unknown name e; write e^x as exp(x), or define it with e = ...");
    if (name == "x" && !variables_.empty()) {
      source_.fail(place,
                   "unknown name x; the independent variable is t. Or define it with x = ..., or make it a "
                   "variable with x(0) = ...");
    }
    source_.fail(place, "unknown name " + text +
                            suggestion(name, known,
                                       "define it with " + text + " = ..., or make it a variable with " +
                                           start_name(text) + " = ..."));
  }

  [[noreturn]] void refuse_function(const std::string& name, Place place) const {
    if (std::ranges::count(given_, name + "[1]") + std::ranges::count(given_, name + "[1,1]") > 0)
      source_.fail(place, "an index stands in square brackets; write " + name + "[...]");
    refuse_if_indexed(name, place);
    const std::string formula = translation(name);
    source_.fail(place,
                 "unknown function " + name +
                     (formula.empty() ? suggestion(name, function_names(), "the manual lists the functions")
                                      : formula));
  }

 private:
  [[nodiscard]] std::string start_name(const std::string& name) const {
    return name + "(" + syntax_.start_label + ")";
  }

  /// If names with that stem exist, it is the indices that are wrong.
  void refuse_if_indexed(const std::string& name, Place place) const {
    const std::string stem(stem_of(name));
    std::vector<std::string_view> others;
    for (const std::string_view other : given_) {
      if (stem_of(other) == stem && !other.ends_with(whole_list)) others.push_back(other);
    }
    if (others.empty()) return;
    const auto [first, last] = std::ranges::minmax(others, {}, [&](std::string_view other) {
      std::vector<long long> indices;
      for (std::size_t at = other.find('['); at < other.size(); at = other.find(',', at + 1))
        indices.push_back(std::stoll(std::string(other.substr(at + 1))));
      return indices;
    });
    if (first == stem) source_.fail(place, stem + " takes no index");
    const std::string extent = std::string(first) + (first == last ? "" : " to " + std::string(last));
    if (name == stem) source_.fail(place, stem + " needs an index, as the model has " + extent);
    source_.fail(place,
                 "there is no " + name + " among " + extent + "; define it, or keep the index in range");
  }

  /// As dx, d2x, dxdt, xdot and x_ddot do.
  [[nodiscard]] bool looks_like_derivative(std::string_view name) const {
    using Affixes = std::pair<std::string_view, std::string_view>;
    constexpr std::array<Affixes, 7> forms{
        {{"d", ""}, {"d2", ""}, {"d", "dt"}, {"", "dot"}, {"", "ddot"}, {"", "_dot"}, {"", "_ddot"}}};
    return name == "dt" || std::any_of(forms.begin(), forms.end(), [&](const Affixes& form) {
             const std::size_t length = form.first.size() + form.second.size();
             return name.size() > length && name.starts_with(form.first) && name.ends_with(form.second) &&
                    variables_.contains(name.substr(form.first.size(), name.size() - length));
           });
  }

  [[nodiscard]] bool is_primed_anywhere(std::string_view name) const {
    return std::any_of(syntax_.equations.begin(), syntax_.equations.end(), [&](const Equation& equation) {
      return equation.left.size() > 1 && equation.left[0].text == name && equation.left[1].text == "'";
    });
  }

  const Source& source_;
  const Syntax& syntax_;
  /// Those of the starts, and then of the definitions.
  std::vector<std::string_view> given_;
  std::unordered_set<std::string_view> variables_;
};

}  // namespace

void refuse_unknown_name(const Source& source, const Syntax& syntax, std::string_view name, Place place,
                         bool is_primed) {
  GivenNames(source, syntax).refuse_name(name, place, is_primed);
}

void refuse_unknown_function(const Source& source, const Syntax& syntax, const std::string& name,
                             Place place) {
  GivenNames(source, syntax).refuse_function(name, place);
}

}  // namespace odes::equations
