#include "homework/tools/grade/exam.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <utility>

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

/// Those that the call admits. A separate L stands for itself, so it is stored in one way only.
std::vector<Convention> conventions_for(const Signature& call, const std::vector<Shape>& shapes) {
  std::vector<Convention> all;
  for (const Shape shape : shapes) std::ranges::copy(conventions(shape), std::back_inserter(all));
  std::erase_if(all, [&](const Convention& one) {
    return call.has("L") && (!one.whole_rows || one.negated || one.rows_stay);
  });
  if (call.has("P")) std::stable_partition(all.begin(), all.end(), [](auto& one) { return one.is_matrix(); });
  return all;
}

std::optional<Convention> first_that_Lsolve_follows(Examinee Lsolve,
                                                    const std::vector<Convention>& candidates) {
  const Case test = solve_case(Routine::Lsolve, telling_matrices().back());
  int lost = 0;
  for (const Convention& convention : candidates) {
    Lsolve.convention = convention;
    const Reply reply = Lsolve.ask(test);
    if (Lsolve.fits(test, reply)) return convention;
    if (!reply.returned() && reply.kind != Reply::Kind::error && ++lost == most_lost_probes) break;
  }
  return {};
}

/// LUfac's replies on the matrices that tell the conventions apart.
class Samples {
 public:
  explicit Samples(Examinee LUfac) : LUfac_(std::move(LUfac)) {
    for (const Matrix& A : LUfac_.signature.has_swaps() ? telling_matrices() : std::vector<Matrix>()) {
      const Case test{Routine::LUfac, Topic::valid, {A, {}}};
      const Reply reply = LUfac_.ask(test);
      complete_ &= reply.returned();
      if (reply.kind == Reply::Kind::out_of_time) break;
      if (!reply.returned()) continue;
      samples_.push_back({test, reply, LUfac_.packed(A, reply).p.value_or(Array())});
      if (const Array& p = samples_.back().p; p.is_vector() && !p.values().empty()) shapes = {shape_of(p)};
    }
  }

  /// Factors that fit count for more than a p that merely has the form.
  int support(const Convention& convention) {
    LUfac_.convention = convention;
    int sum = 0;
    for (const auto& [test, reply, p] : samples_)
      sum +=
          (convention.swaps(p.values(), test.input.LU.rows()) ? 1 : 0) + (LUfac_.fits(test, reply) ? 4 : 0);
    return sum;
  }

  bool are_right(const Convention& convention) {
    LUfac_.convention = convention;
    return complete_ && !samples_.empty() &&
           std::ranges::all_of(samples_, [&](auto& one) { return LUfac_.is_right(one.test, one.reply); });
  }

  std::vector<Shape> shapes{Shape::flat, Shape::row, Shape::column};

 private:
  struct Sample {
    Case test;
    Reply reply;
    Array p;
  };

  Examinee LUfac_;
  std::vector<Sample> samples_;
  bool complete_ = true;
};

Survey survey(const Caller& call, const Course& course) {
  const Signature& first = course[Routine::LUfac];
  const Signature& second = course[Routine::Lsolve];
  Samples samples({call, first});
  const auto support = [&](const Convention& convention) { return samples.support(convention); };
  std::vector<Convention> candidates = conventions_for(first, samples.shapes);

  // Unless Lsolve takes just what LUfac returns, the caller converts it, and the two need not agree.
  if (!first.has_swaps() || first.has("p") != second.has("p") || first.has("P") != second.has("P") ||
      first.has("L") != second.has("L")) {
    std::erase_if(candidates, [](const Convention& one) { return one.negated; });
    const Convention best = *std::ranges::max_element(candidates, {}, support);
    if (!second.has_swaps()) return {best, best, samples.are_right(best)};
    candidates = conventions_for(second, {Shape::flat, Shape::row, Shape::column});
    std::erase_if(candidates, [](const Convention& one) { return one.negated; });
    const std::optional<Convention> followed = first_that_Lsolve_follows({call, second}, candidates);
    return {best, followed.value_or(candidates[0]), followed.has_value()};
  }

  std::ranges::stable_sort(candidates, std::greater(), support);
  const std::optional<Convention> followed = first_that_Lsolve_follows({call, second}, candidates);
  if (followed && support(*followed) == support(candidates[0])) return {*followed, *followed, true};

  // Negated multipliers are a convention only if Lsolve expects them.
  const Convention best = candidates[0].negated && followed ? *followed : candidates[0];
  if (samples.are_right(best)) return {best, best, true, followed};
  return {best, followed.value_or(best), followed.has_value()};
}

/// One routine's criteria in turn. It remembers what has failed, so that one fault is reported once and does
/// not fail the criteria that are about something else.
class RoutineExam {
 public:
  explicit RoutineExam(Examinee student) : student_(std::move(student)) {}

  Mark mark(const Criterion& criterion) {
    for (const Case& test : criterion.cases) {
      if (test.needs_pivoting && swap_finding_ && criterion.role != Criterion::Role::swaps) continue;
      const Call made = student_.call_for(test);
      const Reply reply = student_.caller(made);
      if (reply.kind == Reply::Kind::unjudged) {
        record(criterion, {{"it could not be judged here", "", reply.message}, made, criterion.points, true});
        return {&criterion, false, true};
      }
      // A flag that is always set tells nothing. The basic criterion comes first, and has the finding.
      always_flagged_ &= student_.flags(reply);
      if (always_flagged_ && basic_finding_) {
        findings[*basic_finding_].points_lost += criterion.points;
        return {&criterion, false};
      }
      if (student_.is_right(test, reply)) continue;
      record(criterion, {diagnose(student_, test, reply), made, criterion.points});
      return {&criterion, false};
    }
    return {&criterion, true};
  }

  std::vector<Finding> findings;

 private:
  void record(const Criterion& criterion, const Finding& finding) {
    const auto same_cause = [&](const Finding& other) { return other.fault.cause == finding.fault.cause; };
    auto place = static_cast<std::size_t>(std::ranges::find_if(findings, same_cause) - findings.begin());
    if (criterion.role == Criterion::Role::swaps && !finding.unjudged) place = swap_finding_.value_or(place);
    if (finding.fault.no_answer) place = basic_finding_.value_or(place);
    if (place == findings.size()) {
      findings.push_back(finding);
    } else {
      findings[place].points_lost += finding.points_lost;
    }
    if (finding.unjudged) return;
    if (criterion.role == Criterion::Role::basic) basic_finding_ = place;
    if (criterion.role == Criterion::Role::swaps) swap_finding_ = place;
  }

  Examinee student_;
  bool always_flagged_ = true;
  std::optional<std::size_t> basic_finding_;
  std::optional<std::size_t> swap_finding_;
};

double total(const std::vector<Mark>& marks, std::optional<Routine> routine, bool earned_only) {
  double sum = 0;
  for (const Mark& mark : marks) {
    if (routine.value_or(mark.criterion->routine) == mark.criterion->routine && (mark.earned || !earned_only))
      sum += mark.criterion->points;
  }
  return std::round(sum * 1e6) / 1e6;  // a rubric's tenths add up to round numbers
}

}  // namespace

double Exam::score(std::optional<Routine> routine) const { return total(marks, routine, true); }
double Exam::max_score(std::optional<Routine> routine) const { return total(marks, routine, false); }

Exam examine(const Caller& call, const Course& course, const std::vector<Criterion>& criteria, bool strict) {
  const Survey found = survey(call, course);
  Exam exam;
  if (found.known) exam.convention = found.Lsolve;
  for (const Routine routine : all_routines) {
    RoutineExam part({call, course[routine], routine == Routine::LUfac ? found.LUfac : found.Lsolve, strict});
    for (const Criterion& criterion : criteria) {
      if (criterion.routine != routine) continue;
      // One that is worth nothing still runs, as its fault must not be charged to the others.
      const Mark mark = part.mark(criterion);
      if (criterion.points > 0) exam.marks.push_back(mark);
    }
    for (Finding& finding : part.findings) {
      if (finding.points_lost == 0) continue;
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
