#include <algorithm>
#include <numeric>

#include <odes/equations/system/model.hpp>

namespace odes::equations {
namespace {

/// Twice the edits that turn a into b, counting a swap of neighbours as one (Damerau). A change of case is
/// half.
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
