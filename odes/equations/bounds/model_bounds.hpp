#pragma once

#include <optional>
#include <span>
#include <vector>

#include <odes/equations/bounds/path_bounds.hpp>
#include <odes/equations/compiled_model.hpp>

namespace odes::equations {

/// What bounds on a model's expressions tell one run, in any number type. The model must outlive it.
class ModelBounds final : public detail::Lookout {
 public:
  ModelBounds(const CompiledModel& model, std::vector<double> symbols);

  void set_branch(std::size_t k, double branch);
  void release_branches() { path_.is_released = true; }

  [[nodiscard]] bool is_at_rest(double t, double t_end, std::span<const double> y,
                                std::span<const double> sizes, double leeway) override;

  [[nodiscard]] bool has_work() const override { return !model_.watched.empty(); }
  [[nodiscard]] detail::Outline& outline() override { return path_.outline; }
  void look() override;
  [[nodiscard]] detail::TamePart tame_part() override;
  [[nodiscard]] int side(std::size_t watch) const override { return side_of(watch, whole(watch).value); }
  bool split(std::size_t watch, const std::function<bool(double theta)>& visit) override;

  void terms_of_f(double t, std::span<const double> y, std::span<const double> sizes,
                  std::span<double> terms) override;

  /// A point of the last step where the switches take the `next` branches.
  struct Switching {
    double t;
    std::vector<double> y, next;
  };
  /// For RunEquations::check_jumps.
  [[nodiscard]] detail::Outcome check_jumps(const Switching& point);
  [[nodiscard]] bool f_jumps(const Switching& point) {
    return std::ranges::count(jumps(f(), point, true), true) > 0;
  }

 private:
  [[nodiscard]] int side_of(std::size_t watch, Interval operand) const;
  /// Of CompiledModel::watched[k]: its bounds over the step, and its program.
  [[nodiscard]] const Bound& whole(std::size_t k) const {
    return k < margins_->size() ? margins_->result(k) : operands_->result(k - margins_->size());
  }
  Bounder& part(std::size_t k);
  Bounder& f();
  /// Whether a term of a sum in f is known well, and yet lost in the rounding error of the other.
  bool hides_a_term(double t, std::span<const double> y, std::span<const double> sizes);
  /// Whether each result jumps there. Switches of the time alone count only `by_time`.
  std::vector<bool> jumps(Bounder& program, const Switching& point, bool by_time);

  const CompiledModel& model_;
  std::vector<double> symbols_;
  Path path_;
  std::optional<Program> summands_;
  std::optional<Bounder> margins_, operands_, f_, differentiated_;
  std::vector<std::optional<Bounder>> parts_;
};

}  // namespace odes::equations
