// Exact derivatives of the graph's expressions, and substitution in them.
#pragma once

#include <functional>
#include <span>
#include <utility>
#include <vector>

#include <odes/equations/algebra/graph.hpp>

namespace odes::equations {

/// Maps expressions to others, node by node from the leaves up, and remembers what it has mapped.
class Rewriter {
 public:
  enum class Rule {
    /// Each leaf is replaced by its image.
    substitute,
    /// The chain rule, with each leaf's image for its derivative. Between its jumps a switch is constant.
    differentiate,
  };

  Rewriter(Graph& graph, Rule rule, std::function<Id(Id)> image_of_leaf)
      : graph_(graph), rule_(rule), image_of_leaf_(std::move(image_of_leaf)) {}

  /// d/dt, which raises the order of each variable. Throws TooLarge past the highest order.
  static Rewriter time_derivative(Graph& graph);

  Id operator()(Id root);

 private:
  Graph& graph_;
  Rule rule_;
  std::function<Id(Id)> image_of_leaf_;
  std::vector<Id> images_;
  std::vector<Id> parts_;
};

/// The derivative of a node by its operand k.
[[nodiscard]] Id partial_derivative(Graph& graph, Id id, std::size_t k);

/// Pairs of a leaf and the derivative by it, in the leaves' order. A leaf that occurs is listed even if the
/// derivative is zero, as it is under a switch.
using Gradient = std::vector<std::pair<Id, Id>>;

/// The gradient of each root, by the `wanted` leaves. Throws TooLarge if the work passes `most_entries`.
[[nodiscard]] std::vector<Gradient> gradients(Graph& graph, std::span<const Id> roots,
                                              const std::function<bool(Id)>& wanted,
                                              std::size_t most_entries = 20'000'000);

}  // namespace odes::equations
