// Cuthill and McKee's order (Proc. 24th ACM National Conference, 1969): breadth first from a far end of the
// graph.
#include <algorithm>

#include <odes/detail/jacobian/narrow_order.hpp>

namespace odes::detail {
namespace {

/// Those that `root` reaches, which are then marked. Of a node's neighbours the least connected come first.
std::vector<std::size_t> breadth_first(const Pattern& graph, std::size_t root, std::vector<bool>& is_seen) {
  std::vector<std::size_t> order{root};
  is_seen[root] = true;
  for (std::size_t k = 0; k < order.size(); ++k) {
    const std::ptrdiff_t known = std::ssize(order);
    for (const std::size_t next : graph.rows_of(order[k])) {
      if (!is_seen[next]) order.push_back(next);
      is_seen[next] = true;
    }
    std::ranges::sort(order.begin() + known, order.end(), {}, [&](std::size_t node) {
      return std::pair{graph.rows_of(node).size(), node};
    });
  }
  return order;
}

}  // namespace

NarrowOrder narrow_order(std::size_t n, const std::vector<Place>& entries) {
  // The nodes are the rows, and then the columns.
  std::vector<Place> edges;
  for (const auto& [row, col] : entries) edges.insert(edges.end(), {{row, n + col}, {n + col, row}});
  const Pattern graph(2 * n, std::move(edges));
  NarrowOrder result{std::vector<std::size_t>(n), std::vector<std::size_t>(n)};
  std::vector<bool> is_scouted(2 * n), is_ranked(2 * n);
  for (std::size_t first = 0, rows = 0, columns = 0; first < 2 * n; ++first) {
    if (is_ranked[first]) continue;
    const std::size_t far_end = breadth_first(graph, first, is_scouted).back();
    for (const std::size_t node : breadth_first(graph, far_end, is_ranked)) {
      if (node < n) {
        result.rows[node] = rows++;
      } else {
        result.columns[node - n] = columns++;
      }
    }
  }
  for (const auto& [row, col] : entries) {
    const std::size_t i = result.rows[row], j = result.columns[col];
    std::size_t& side = i > j ? result.band.lower : result.band.upper;
    side = std::max(side, i > j ? i - j : j - i);
  }
  return result;
}

}  // namespace odes::detail
