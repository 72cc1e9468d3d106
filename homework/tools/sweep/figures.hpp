// The figures of a sweep, gathered from its rows in bounded memory.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "homework/tools/sweep/curves.hpp"
#include "homework/tools/sweep/figure_parts.hpp"

namespace homework::sweeping {

class SweepFigures {
 public:
  /// Throws UsageError if the choice names no column.
  SweepFigures(const Sweep& sweep, FigureChoice choice);

  SweepFigures(const SweepFigures&) = delete;
  SweepFigures& operator=(const SweepFigures&) = delete;

  /// As a Listener.
  void add(Kind kind, std::uint64_t run, const Record& cells);

  /// `remark` ends the subtitles.
  [[nodiscard]] std::vector<Figure> take(const std::string& remark) &&;

 private:
  void add_run(std::uint64_t number, const Record& cells);
  void add_mark(const Record& cells);
  /// The place of a varied name with a short list, which has a curve for each value along the other name.
  [[nodiscard]] std::optional<std::size_t> short_list() const;
  [[nodiscard]] bool is_map() const;
  [[nodiscard]] Axis varied_axis(std::size_t k) const;
  [[nodiscard]] Panel map_panel();
  [[nodiscard]] Panel points_panel();
  [[nodiscard]] Panel marks_panel() const;
  [[nodiscard]] std::vector<std::size_t> usual_plane() const;

  const Sweep& sweep_;
  FigureChoice choice_;
  std::size_t shown_;
  std::vector<std::size_t> plane_;
  /// The varied names that have more than one value, but for that of the short list.
  std::vector<std::size_t> spread_;
  std::optional<std::size_t> listed_;
  std::optional<CurveFigure> curves_;
  Verdict verdict_ = Verdict::sound;  // of the last run

  Image image_;
  /// One for each verdict, and then for the sound runs of each value in the short list.
  std::vector<Series> points_;
  /// The columns of one mark in every `mark_stride_`, and a last column that is 1 if its run disagrees.
  std::vector<std::vector<double>> marks_;
  std::uint64_t mark_count_ = 0;
  std::uint64_t mark_stride_ = 1;
};

}  // namespace homework::sweeping
