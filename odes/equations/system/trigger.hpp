// From the condition of a `when` statement to a function whose change of sign the solver can find.
#pragma once

#include <vector>

#include <odes/equations/algebra/graph.hpp>
#include <odes/equations/text/source.hpp>

namespace odes::equations {

struct Condition {
  /// The parts are joined by &&.
  struct Part {
    /// 1 where it holds, and else 0.
    Id truth;
    /// If it is a == b, a function that changes sign there.
    Id crossing = none;
  };

  template <class Change>
  void change_expressions(Change&& change) {
    for (Part& part : parts) {
      part.truth = change(part.truth);
      if (part.crossing != none) part.crossing = change(part.crossing);
    }
    for (Id& crossing : inner_crossings) crossing = change(crossing);
  }

  std::vector<Part> parts{};
  /// Of each == that lies deeper in a part.
  std::vector<Id> inner_crossings{};
};

struct Trigger {
  /// An `equal` margin fires at each change of sign. The others fire when they turn positive, or when
  /// `closed` reach zero.
  enum class Kind { strict, closed, equal };

  Id margin;
  Kind kind;
  /// The margin's change counts only where this is not 0.
  Id guard = Graph::one;
};

/// The condition is in the states, of which `is_discrete` marks those that only events change.
[[nodiscard]] Trigger trigger_of(const Condition& condition, const std::vector<bool>& is_discrete,
                                 Graph& graph, const Source& source, Place place);

}  // namespace odes::equations
