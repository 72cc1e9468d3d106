// A model from text: its tables, its summary, figures chosen from what it holds, and its film.
#pragma once

#include <string>
#include <vector>

#include "homework/io/output/plot/animation.hpp"
#include "homework/tools/run/study.hpp"
#include "homework/tools/run/text_model.hpp"

namespace homework {

/// One column, to draw against time, or two or three, to draw against each other.
using Plot = std::vector<std::string>;

struct Plots {
  /// What messages call them.
  std::string_view option;
  std::vector<Plot> list{};
};

/// Writes trajectory.csv and events.csv. `film` may be null. Throws UsageError before any work.
[[nodiscard]] Study study(const TextModel& text, Request request, const Plots& plots, const Output& output,
                          Animation* film);

}  // namespace homework
