#pragma once

#include <cstddef>
#include <vector>

namespace odes::equations {

/// Which definitions each definition or statement reads, so that what is needed at all can be found.
class Uses {
 public:
  void add(std::size_t user, std::size_t used) {
    if (parts_.size() <= user) parts_.resize(user + 1);
    parts_[user].push_back(used);
  }

  /// For each of `count` items, whether it is one of the roots or these read it, directly or not.
  [[nodiscard]] std::vector<bool> reached_from(std::vector<std::size_t> roots, std::size_t count) const {
    std::vector<bool> is_reached(count);
    while (!roots.empty()) {
      const std::size_t item = roots.back();
      roots.pop_back();
      if (is_reached[item]) continue;
      is_reached[item] = true;
      if (item < parts_.size()) roots.insert(roots.end(), parts_[item].begin(), parts_[item].end());
    }
    return is_reached;
  }

 private:
  std::vector<std::vector<std::size_t>> parts_;
};

}  // namespace odes::equations
