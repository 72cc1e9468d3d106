// A model from text: its tables, its summary, figures chosen from what it holds, and its film.
#pragma once

#include "homework/io/output/plot/animation.hpp"
#include "homework/tools/run/figures/choice.hpp"
#include "homework/tools/run/study.hpp"
#include "homework/tools/run/text_model.hpp"

namespace homework {

/// Writes trajectory.csv and events.csv. `film` may be null. Throws UsageError before any work.
[[nodiscard]] Study study(const TextModel& text, Request request, const Plots& plots, const Output& output,
                          Animation* film);

}  // namespace homework
