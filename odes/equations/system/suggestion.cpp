#include <algorithm>
#include <array>

#include <odes/equations/system/model.hpp>

namespace odes::equations {
namespace {

/// Damerau's distance, in which a change of case costs 1, and any other edit or a swap of neighbours 2.
std::size_t distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> older(b.size() + 1);
  std::vector<std::size_t> old(b.size() + 1);
  std::vector<std::size_t> row(b.size() + 1);
  for (std::size_t j = 0; j <= b.size(); ++j) row[j] = 2 * j;
  for (std::size_t i = 1; i <= a.size(); ++i) {
    older.swap(old);
    old.swap(row);
    row[0] = 2 * i;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      const std::size_t change = a[i - 1] == b[j - 1] ? 0 : (a[i - 1] ^ b[j - 1]) == ('a' ^ 'A') ? 1 : 2;
      row[j] = std::min({old[j] + 2, row[j - 1] + 2, old[j - 1] + change});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
        row[j] = std::min(row[j], older[j - 2] + 2);
    }
  }
  return row.back();
}

}  // namespace

std::string translation(std::string_view function) {
  static constexpr std::array<std::pair<std::string_view, std::string_view>, 24> formulas{
      {{"log10", "log(x)/log(10)"},
       {"sum", "sum(u[i] for i = 1:N)"},
       {"interp", "interp1(xs, ys, x)"},
       {"log2", "log(x)/log(2)"},
       {"sec", "1/cos(x)"},
       {"csc", "1/sin(x)"},
       {"cot", "1/tan(x)"},
       {"sech", "1/cosh(x)"},
       {"coth", "1/tanh(x)"},
       {"sind", "sin(x*pi/180)"},
       {"cosd", "cos(x*pi/180)"},
       {"asinh", "log(x + sqrt(x^2 + 1))"},
       {"acosh", "log(x + sqrt(x^2 - 1))"},
       {"atanh", "log((1 + x)/(1 - x))/2"},
       {"sgn", "sign(x)"},
       {"heaviside", "if(x > 0, 1, 0)"},
       {"step", "if(x > 0, 1, 0)"},
       {"ceil", "-floor(-x)"},
       {"round", "floor(x + 1/2)"},
       {"pow", "x^y"},
       {"hypot", "sqrt(x^2 + y^2)"},
       {"diff", "x'"},
       {"der", "x'"},
       {"dirac", "an impulse as when t > 1: x' = x' + 1"}}};
  for (const auto& [name, formula] : formulas) {
    if (name == function) return "; write " + std::string(formula);
  }
  return function == "ln" ? "; the natural logarithm is log" : "";
}

std::string suggestion(std::string_view name, const std::vector<std::string_view>& known,
                       const std::string& otherwise) {
  constexpr std::size_t longest = 40;
  std::string_view nearest;
  std::size_t least = std::min<std::size_t>(2 * name.size(), name.size() > 4 ? 5 : 3);
  for (const std::string_view other : known) {
    if (name.size() > longest || other.size() > longest) continue;
    if (const std::size_t edits = distance(name, other); edits < least) {
      least = edits;
      nearest = other;
    }
  }
  return nearest.empty() ? "; " + otherwise : "; did you mean " + std::string(nearest) + "?";
}

}  // namespace odes::equations
