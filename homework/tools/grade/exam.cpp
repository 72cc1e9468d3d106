#include "homework/tools/grade/exam.hpp"

#include <algorithm>
#include <cmath>

namespace homework::grading {
namespace {

using Shape = Convention::Shape;

/// A call that crashes or hangs costs a restart, and perhaps the time limit, so the search soon gives up.
constexpr int most_lost_probes = 3;

/// What a few calls show of the way in which a submission stores its factors.
struct Survey {
  /// The conventions in which each of the two is judged.
  Convention LUfac{};
  Convention Lsolve{};
  bool known = false;
  /// Set if each is right alone, but Lsolve only in this convention, which is not LUfac's.
  std::optional<Convention> rival{};
};

Shape shape_of(const Array& p) {
  return p.flat ? Shape::flat : p.entries.cols() == 1 ? Shape::column : Shape::row;
}

std::optional<Convention> first_that_Lsolve_follows(const Caller& call,
                                                    const std::vector<Convention>& candidates) {
  const Case test = solve_case(Routine::Lsolve, telling_matrices().back());
  int lost = 0;
  for (const Convention& convention : candidates) {
    const Reply reply = call(test.call(convention));
    if (solution_fits(test, reply)) return convention;
    if (!reply.returned() && reply.kind != Reply::Kind::error && ++lost == most_lost_probes) break;
  }
  return {};
}

Survey survey(const Caller& call) {
  const std::vector<Matrix> matrices = telling_matrices();
  std::vector<Reply> replies;
  std::vector<Shape> shapes{Shape::flat, Shape::row, Shape::column};
  for (const Matrix& A : matrices) {
    const bool hangs = !replies.empty() && replies.back().kind == Reply::Kind::out_of_time;
    replies.push_back(hangs ? replies.back() : call({Routine::LUfac, {{A}}}));
    if (replies.back().returned()) shapes = {shape_of(replies.back().results[1])};
  }
  // Factors that fit count for more than a p that merely has the form.
  const auto support = [&](const Convention& convention) {
    int sum = 0;
    for (std::size_t k = 0; k < matrices.size(); ++k) {
      if (!replies[k].returned()) continue;
      if (convention.swaps(replies[k].results[1].values(), matrices[k].rows())) sum += 1;
      if (factors_fit(matrices[k], replies[k], convention)) sum += 4;
    }
    return sum;
  };
  std::vector<Convention> candidates;
  for (const Shape shape : shapes) std::ranges::copy(conventions(shape), std::back_inserter(candidates));
  std::ranges::stable_sort(candidates, std::greater(), support);
  const std::optional<Convention> followed = first_that_Lsolve_follows(call, candidates);
  if (followed && support(*followed) == support(candidates[0])) return {*followed, *followed, true};

  // Negated multipliers are a convention only if Lsolve expects them.
  const Convention best = candidates[0].negated && followed ? *followed : candidates[0];
  bool sound = true;
  for (std::size_t k = 0; k < matrices.size(); ++k)
    sound = sound && factors_fit(matrices[k], replies[k], best) &&
            !step_with_small_pivot(replies[k].results[0].entries);
  if (sound) return {best, best, true, followed};
  return {best, followed.value_or(best), followed.has_value()};
}

/// One routine's criteria in turn. It remembers what has failed, so that one fault is reported once and does
/// not fail the criteria that are about something else.
class RoutineExam {
 public:
  RoutineExam(const Caller& call, const Convention& convention, bool strict)
      : call_(call), convention_(convention), strict_(strict) {}

  bool passes(const Criterion& criterion) {
    for (const Case& test : criterion.cases) {
      if (test.needs_pivoting && swap_finding_ && criterion.role != Criterion::Role::swaps) continue;
      const Call made = test.call(convention_);
      const Reply reply = call_(made);
      always_flagged_ &= reply.returned() && reply.iflag != 0;
      std::optional<Fault> fault = judge(test, reply, convention_, strict_);
      // A flag that is always set tells nothing. The basic criterion comes first, and has the finding.
      if (!fault && always_flagged_ && basic_finding_) fault = findings[*basic_finding_].fault;
      if (!fault) continue;
      record(criterion, {*fault, made, criterion.points});
      return false;
    }
    return true;
  }

  std::vector<Finding> findings;

 private:
  void record(const Criterion& criterion, const Finding& finding) {
    const auto same_cause = [&](const Finding& other) { return other.fault.cause == finding.fault.cause; };
    auto place = static_cast<std::size_t>(std::ranges::find_if(findings, same_cause) - findings.begin());
    if (criterion.role == Criterion::Role::swaps) place = swap_finding_.value_or(place);
    if (finding.fault.no_answer) place = basic_finding_.value_or(place);
    if (place == findings.size()) {
      findings.push_back(finding);
    } else {
      findings[place].points_lost += finding.points_lost;
    }
    if (criterion.role == Criterion::Role::basic) basic_finding_ = place;
    if (criterion.role == Criterion::Role::swaps) swap_finding_ = place;
  }

  const Caller& call_;
  Convention convention_;
  bool strict_;
  bool always_flagged_ = true;
  std::optional<std::size_t> basic_finding_;
  std::optional<std::size_t> swap_finding_;
};

double total(const std::vector<Mark>& marks, std::optional<Routine> routine, bool earned_only) {
  double sum = 0;
  for (const auto& [criterion, earned] : marks) {
    if (routine.value_or(criterion->routine) == criterion->routine && (earned || !earned_only))
      sum += criterion->points;
  }
  return std::round(sum * 1e6) / 1e6;  // a rubric's tenths add up to round numbers
}

}  // namespace

double Exam::score(std::optional<Routine> routine) const { return total(marks, routine, true); }
double Exam::max_score(std::optional<Routine> routine) const { return total(marks, routine, false); }

Exam examine(const Caller& call, const std::vector<Criterion>& criteria, bool strict) {
  const Survey found = survey(call);
  Exam exam;
  if (found.known) exam.convention = found.Lsolve;
  for (const Routine routine : all_routines) {
    RoutineExam part(call, routine == Routine::LUfac ? found.LUfac : found.Lsolve, strict);
    for (const Criterion& criterion : criteria) {
      if (criterion.routine == routine) exam.marks.push_back({&criterion, part.passes(criterion)});
    }
    for (Finding& finding : part.findings) {
      if (routine == Routine::Lsolve && found.rival && finding.fault.no_answer) {
        finding.fault.cause = "LUfac and Lsolve disagree on how the factors are stored";
        finding.fault.got += ". That would be right if " + found.rival->description();
      }
      exam.findings.push_back(finding);
    }
  }
  return exam;
}

}  // namespace homework::grading
