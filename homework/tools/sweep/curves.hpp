// The figure of a sweep's whole curves, gathered from its rows in bounded memory.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "homework/tools/sweep/figure_parts.hpp"

namespace homework::sweeping {

class CurveFigure {
 public:
  /// Throws UsageError if the choice names no column.
  CurveFigure(const Sweep& sweep, const FigureChoice& choice);

  /// The runs come in order, each before its rows.
  void add_run(std::uint64_t number, const Record& cells, Verdict verdict);
  void add_row(const Record& cells);

  /// The title lacks the model's name.
  [[nodiscard]] Figure take() &&;

 private:
  /// Thins the last run's curves, once they are whole.
  void finish_run();

  const Sweep& sweep_;
  const FigureChoice& choice_;
  /// The columns of x and y in each panel.
  std::vector<std::pair<std::size_t, std::size_t>> planes_;
  std::vector<Panel> panels_;
  std::vector<std::size_t> spread_;
  std::uint64_t stride_;
  bool is_run_drawn_ = false;
  bool has_grey_ = false;
};

}  // namespace homework::sweeping
