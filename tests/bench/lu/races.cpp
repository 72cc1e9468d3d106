#include "tests/bench/lu/races.hpp"

#include <algorithm>
#include <functional>
#include <memory>

#include "homework/tools/grade/test_matrices.hpp"
#include "tests/bench/harness.hpp"

namespace bench::lu {
namespace {

/// Past this the plain loop is several times slower than the others, and only makes the run long.
constexpr std::size_t largest_for_plain_loop = 512;

/// Random inputs of one length, handed out in turn.
template <class T>
class Pool {
 public:
  explicit Pool(std::size_t length)
      : length_(length), count_(std::clamp<std::size_t>((512 << 10) / (length * sizeof(T)), 2, 4096)) {}

  /// Made at the first use, so that a filter saves their time and memory.
  lufac::Matrix<T>& inputs() {
    if (inputs_.cols() == 0) inputs_ = homework::grading::random_matrix<T>(length_, count_, length_);
    return inputs_;
  }
  [[nodiscard]] std::size_t count() const { return count_; }

  const T* next() {
    turn_ = turn_ + 1 == count_ ? 0 : turn_ + 1;
    return &inputs()(0, turn_);
  }
  T* copy_of_next() {
    if (copy_.cols() == 0) copy_ = lufac::Matrix<T>(length_, 1);
    std::copy_n(next(), length_, copy_.data());
    return copy_.data();
  }

 private:
  std::size_t length_;
  std::size_t count_;
  std::size_t turn_ = 0;
  lufac::Matrix<T> inputs_;
  lufac::Matrix<T> copy_;
};

std::string piece_name(const Race& race, const Contender& contender) {
  return race.name + "/" + contender.name;
}

void use_threads(int count) {
  static int current = 0;
  if (count == current) return;
  current = count;
  for (const Contender& contender : contenders()) contender.set_threads(count);
}

template <class Work>
void enter(const Race& race, const Contender& contender, Work work, int threads = 1) {
  const auto timed = [work, threads]() mutable {
    use_threads(threads);
    work();
  };
  add(piece_name(race, contender), timed, threads > 1);
}

template <class T>
Race enter_factor(const Race& race, std::size_t n, void (*Contender::*factor)(T*, std::size_t, Pivots&),
                  int threads) {
  const auto pool = std::make_shared<Pool<T>>(n * n);
  for (const Contender& contender : contenders()) {
    if (contender.name == plain_loop().name && n > largest_for_plain_loop) continue;
    const auto work = [=, run = contender.*factor, p = Pivots(n)]() mutable {
      run(pool->copy_of_next(), n, p);
    };
    enter(race, contender, work, threads);
  }
  return race;
}

}  // namespace

const std::vector<Contender>& contenders() {
  static const std::vector<Contender> all = [] {
    std::vector<Contender> found{ours(), openblas(), eigen(), plain_loop()};
    if (std::optional<Contender> optional = mkl()) found.push_back(std::move(*optional));
    return found;
  }();
  return all;
}

Race factor_race(std::size_t n, Number number, int threads) {
  const std::string size = std::string(" ").append(std::to_string(n));
  if (number == Number::single) return enter_factor({"float" + size}, n, &Contender::factor_float, threads);
  if (number == Number::complex)
    return enter_factor({"complex" + size}, n, &Contender::factor_complex, threads);
  const std::string kind = threads == 1 ? "double" : std::to_string(threads) + " threads";
  return enter_factor({kind + size}, n, &Contender::factor, threads);
}

Race fixed_race(std::size_t n) {
  const auto pool = std::make_shared<Pool<double>>(n * n + n);
  Race race{"fixed " + std::to_string(n), pool->count()};
  for (const Contender& contender : contenders()) {
    enter(race, contender, [=, x = std::vector<double>(n * race.batch)]() mutable {
      contender.solve_fixed(n, {pool->inputs().data(), (n * n + n) * race.batch}, x.data());
    });
  }
  return race;
}

Race solve_race(std::size_t n, std::size_t cols) {
  const auto pool = std::make_shared<Pool<double>>(n * cols);
  Race race{"solve " + std::to_string(n) + " x " + std::to_string(cols)};
  use_threads(1);
  for (const Contender& contender : contenders()) {
    lufac::Matrix<double> LU = homework::grading::random_matrix<double>(n, n, n);
    Pivots p(n);
    contender.factor(LU.data(), n, p);
    enter(race, contender, [=] { contender.solve(LU.data(), n, p, pool->copy_of_next(), cols); });
  }
  return race;
}

Race band_race(std::size_t n, std::size_t half) {
  const auto matrices = std::make_shared<Pool<double>>((3 * half + 1) * n);
  const auto right_sides = std::make_shared<Pool<double>>(n);
  for (std::size_t j = 0; j < n * matrices->count(); ++j) {  // the room for fill-in
    std::fill_n(matrices->inputs().data() + j * (3 * half + 1), half, 0.0);
  }
  Race race{"band " + std::to_string(n) + ", " + std::to_string(half) + " + " + std::to_string(half)};
  for (const Contender& contender : contenders()) {
    if (contender.solve_band == nullptr) continue;
    enter(race, contender, [=, p = Pivots(n)]() mutable {
      contender.solve_band(matrices->next(), n, half, p, right_sides->copy_of_next());
    });
  }
  return race;
}

std::optional<double> seconds(const Times& times, const Race& race, const Contender& contender) {
  const auto found = times.find(piece_name(race, contender));
  if (found == times.end()) return std::nullopt;
  return found->second / static_cast<double>(race.batch);
}

}  // namespace bench::lu
