// The figures of a sweep, gathered from its rows in bounded memory.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "homework/io/output/plot/figure.hpp"
#include "homework/tools/sweep/results.hpp"

namespace homework::sweeping {

struct FigureChoice {
  /// The column of sweep.csv to show. Empty for the usual one.
  std::string shown{};
  /// Two columns of marks.csv. Empty for the usual ones.
  std::vector<std::string> plane{};
  /// Earlier marks are not drawn.
  double marks_from = 0;
  /// Whether the runs that disagree with their repeat are grey.
  bool grey = true;
  /// What the user types to give `shown` and `plane`, for messages.
  std::string shown_option{}, plane_option{};
};

enum class Verdict { sound, disagrees, failed };

[[nodiscard]] Verdict verdict_of(const Sweep& sweep, const Record& cells);

class SweepFigures {
 public:
  /// Throws UsageError if the choice names no column.
  SweepFigures(const Sweep& sweep, FigureChoice choice);

  /// The runs come in order, each before its marks.
  void add_run(std::uint64_t number, const Record& cells);
  void add_mark(const Record& cells);

  /// `remark` ends the subtitles.
  [[nodiscard]] std::vector<Figure> take(const std::string& remark) &&;

 private:
  [[nodiscard]] bool is_map() const { return spread_.size() == 2 && !sweep_.cases.axes.empty(); }
  [[nodiscard]] Axis varied_axis(std::size_t k) const;
  [[nodiscard]] Panel map_panel();
  [[nodiscard]] Panel points_panel();
  [[nodiscard]] Panel marks_panel() const;
  [[nodiscard]] std::vector<std::size_t> usual_plane() const;

  const Sweep& sweep_;
  FigureChoice choice_;
  std::size_t shown_;
  std::vector<std::size_t> plane_;
  /// The varied names that have more than one value.
  std::vector<std::size_t> spread_;
  Verdict verdict_ = Verdict::sound;  // of the last run

  Image image_;
  /// One for each verdict.
  std::vector<Series> points_;
  /// The columns of one mark in every `mark_stride_`, and a last column that is 1 if its run disagrees.
  std::vector<std::vector<double>> marks_;
  std::uint64_t mark_count_ = 0;
  std::uint64_t mark_stride_ = 1;
};

}  // namespace homework::sweeping
