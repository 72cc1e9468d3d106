// A program written against release 1.0. It uses the whole public surface of both libraries, and must keep
// compiling and passing unchanged: add a new file for new features, and never edit this one.
#include <array>
#include <cmath>
#include <complex>
#include <cstdio>
#include <numbers>
#include <span>
#include <stdexcept>
#include <vector>

#include <lufac/lufac.hpp>
#include <odes/models/cartesian_pendulum.hpp>
#include <odes/models/chain.hpp>
#include <odes/models/double_pendulum.hpp>
#include <odes/models/robertson.hpp>
#include <odes/odes.hpp>

namespace {

int failures = 0;

void check(bool holds, const char* what) {
  if (!holds) std::printf("FAILED: %s\n", what);
  failures += holds ? 0 : 1;
}

#define CHECK(condition) check((condition), #condition)

bool near(double a, double b, double tolerance = 1e-7) { return std::abs(a - b) <= tolerance; }

template <class M, class P, class B>
bool solved(M& A, P& p, B& b) {
  return lufac::LUfac(A, p).ok() && lufac::Lsolve(A, p, b).ok() && lufac::Usolve(A, b).ok();
}

template <class T>
void matrices() {
  std::vector<std::size_t> p;
  lufac::Matrix<T> A{{1, 2}, {4, 4}};
  lufac::Matrix<T> B(2, 1);
  B(0, 0) = 3;
  B(1, 0) = 8;
  CHECK(solved(A, p, B) && B.data()[1] == T(1) && p[0] == 1 && A.rows() == A.cols() && A.ld() == 2);

  lufac::FixedMatrix<T, 2> F{{1, 2}, {4, 4}};
  typename lufac::FixedMatrix<T, 2>::Pivots q{};
  std::array<T, 2> c{3, 8};
  CHECK(solved(F, q, c) && c[0] == T(1));

  std::array<T, 5> memory{1, 4, 99, 2, 4};
  lufac::MatrixView<T> V(memory.data(), 2, 2, 3);
  std::vector<T> b{3, 8};
  CHECK(solved(V, p, b) && b[0] == T(1) && memory[2] == T(99));

  lufac::BandMatrix<T> band(2, lufac::Band{.lower = 1, .upper = 0});
  band(0, 0) = band(1, 0) = band(1, 1) = 2;
  b = {2, 4};
  CHECK(solved(band, p, b) && b[1] == T(1) && band.band().lower == 1);
}

void flags() {
  using Kind = lufac::Flag::Kind;
  std::vector<std::size_t> p{1, 0};
  std::vector<double> b{1, 1};
  lufac::Matrix<double> U{{0, 1}, {0, 1}};
  CHECK(lufac::Lsolve(U, p, b).kind() == Kind::bad_pivots);
  CHECK(lufac::LUfac(lufac::Matrix<double>(2, 3), p).kind() == Kind::not_square);
  CHECK(lufac::Usolve(U, std::vector<double>(3)).kind() == Kind::size_mismatch);
  CHECK(lufac::LUfac(lufac::Matrix<double>{{NAN}}, p).kind() == Kind::non_finite);
  const lufac::Flag zero = lufac::Usolve(U, b);
  CHECK(zero.kind() == Kind::zero_pivot && zero.iflag() == 2 && !zero.message().empty());
  CHECK(lufac::textbook::Square<lufac::Matrix<double>> && lufac::LUfac(U, p).kind() == Kind::ok);
}

void diagnostics() {
  const lufac::Matrix<double> A{{1, 2}, {4, 4}};
  const std::vector<double> b{3, 8};
  lufac::Matrix<double> LU = A;
  std::vector<double> x = b;
  std::vector<std::size_t> p;
  CHECK(solved(LU, p, x) && lufac::backward_error(A, x, b) == 0 && lufac::growth_factor(A, LU) == 1);
  const auto det = lufac::determinant(LU, p);
  CHECK(det.flag.ok() && det.sign == -1 && near(det.log_abs, std::log(4)));
  const auto condition = lufac::estimate_condition(A, LU, p);
  CHECK(condition.flag.ok() && near(condition.rcond, 1.0 / 12));
  x[0] += 1e-6;
  const auto refined = lufac::refine(A, LU, p, b, x, {.tolerance = 1e-16, .max_steps = 3});
  CHECK(refined.flag.ok() && refined.steps >= 1 && refined.backward_error < 1e-15);
  x = {5, 6};
  CHECK(lufac::solve_transposed(LU, p, x, lufac::Transpose::conjugate).ok() && near(x[0], 1));
}

odes::Problem<double> oscillator() {
  odes::Problem<double> problem;
  problem.f = [](double /*t*/, std::span<const double> y, std::span<double> dy) {
    dy[0] = y[1];
    dy[1] = -y[0];
  };
  problem.y0 = {1, 0};
  problem.t0 = 0;
  problem.t_end = 2;
  return problem;
}

void adaptive_run() {
  odes::Options<double> options;
  options.rtol = 1e-10;
  options.atol = 1e-12;
  options.atol = {1e-12, 1e-11};
  options.atol = std::vector<double>(2, 1e-12);
  options.first_step = 0.01;
  options.max_step = 0.5;
  options.max_steps = 1000;
  options.save_interval = 0.5;
  options.dense = true;
  options.events.push_back({.g = [](double /*t*/, std::span<const double> y) { return y[0]; },
                            .direction = odes::Direction::falling,
                            .stop_after = 1});
  options.observer = [](const odes::Step<double>& step) {
    CHECK(step.t_start() < step.t() && step.y()[0] == step.y_reduced()[0]);
    CHECK(near(step.at(step.t())[0], step.polynomial_at(step.t())[0]));
    return step.t() > 2 ? odes::Action::stop : odes::Action::proceed;
  };
  options.on_row = [](const odes::Row<double>& row) {
    CHECK(near(row.y[0], std::cos(row.t)) && row.y_reduced.size() == 2);
  };

  const odes::Solution<double> s = odes::solve(oscillator(), odes::DormandPrince5{}, options);
  CHECK(s.ok() && s.status() == odes::Status::stopped && odes::name(s.status()) == "stopped" &&
        !s.message().empty());
  CHECK(s.size() == 5 && s.t(1) == 0.5 && s.y(1)[0] == s.y_reduced(1)[0] && near(s.at(1)[0], std::cos(1)));
  CHECK(near(s.t_final(), std::numbers::pi / 2) && near(s.y_final()[1], -1) &&
        s.y_final_reduced().size() == 2);
  CHECK(s.events().size() == 1 && s.events()[0].which == 0 && s.events()[0].t == s.t_final() &&
        near(s.events()[0].y[1], -1));
  const odes::Stats& work = s.stats();
  CHECK(work.f_calls > work.accepted + work.rejected && work.jacobians + work.factorizations == 0);
}

void fixed_step_runs() {
  odes::Problem<double> problem = oscillator();
  problem.f_batch = [](std::span<const double> t, std::span<const double> y, std::span<double> dy) {
    for (std::size_t k = 0; k < t.size(); ++k) {
      dy[k] = y[t.size() + k];
      dy[t.size() + k] = -y[k];
    }
  };
  problem.period = {0, 0};
  odes::Options<double> options;
  options.fixed_step = 0.001;
  options.save_at = {1};
  CHECK(near(odes::solve(problem, odes::Euler{}, options).y(0)[0], std::cos(1), 1e-3));
  CHECK(near(odes::solve(problem, odes::RK4{}, options).y(0)[0], std::cos(1)));
  CHECK(near(odes::solve(problem, odes::GaussLegendre{.stages = 8, .subdivide = true}, options).y(0)[0],
             std::cos(1)));
  CHECK(odes::solve(problem, odes::RK4{}).status() == odes::Status::invalid_input);

  using odes::Status;
  for (const Status status :
       {Status::success, Status::non_finite, Status::step_too_small, Status::too_many_steps,
        Status::no_convergence, Status::singular_matrix, Status::inconsistent_start}) {
    CHECK(!odes::name(status).empty());
  }
  CHECK(odes::Event<double>{}.direction == odes::Direction::any &&
        odes::Direction::rising != odes::Direction::any);
}

void double_pendulum() {
  using Model = odes::models::DoublePendulum<double>;
  const Model model{.g = 9.80665, .l1 = 2, .l2 = 1, .m1 = 1, .m2 = 1};
  const Model::State y0{1, 1, 2, 2};
  const auto plain = odes::solve(model.problem(y0, 1), odes::DormandPrince5{});
  const auto canonical =
      odes::solve(model.canonical_problem(y0, 1), odes::GaussLegendre{}, {.fixed_step = 0.02, .save = false});
  const Model::State z = Model::state(canonical.y_final_reduced());
  CHECK(near(plain.y_final()[0], 0.8804549699, 1e-6) && near(model.from_canonical(z)[3], -1.7364404504));
  std::array<double, 1> energies{};
  model.canonical_energies(z, energies);
  CHECK(near(model.canonical_energy(z), model.energy(y0)) && near(energies[0], -0.4927780392));
  CHECK(near(model.canonical_derivative(model.to_canonical(y0))[0], model.derivative(y0)[0]));
  CHECK(model.mass_matrix(y0)(0, 0) == 8 && model.system_matrix(y0)(0, 2) == 1);
  CHECK(near(model.forces(y0)[1], -9.80665 * std::sin(1)) && near(model.positions(y0)[2], 3 * std::sin(1)));
}

void differential_algebraic() {
  odes::Problem<double> problem{.y0 = {1, 1}, .t_end = 1};  // y' = -y, 0 = z - y
  problem.f = [](double /*t*/, std::span<const double> y, std::span<double> dy) {
    dy[0] = -y[0];
    dy[1] = y[1] - y[0];
  };
  problem.mass = odes::Mass<double>::diagonal({1, 0});
  CHECK(near(odes::solve(problem, odes::RadauIIA{}).y_final()[1], std::exp(-1)));
  problem.mass = odes::Mass<double>::dense(lufac::Matrix<double>{{1, 0}, {0, 0}});
  problem.index = {1, 1};
  problem.band = lufac::Band{1, 0};
  problem.jacobian = [](double /*t*/, std::span<const double> /*y*/, odes::JacobianRef<double> J) {
    J(0, 0) = J(1, 0) = -1;
    J(J.rows() - 1, J.cols() - 1) = 1;
  };
  CHECK(near(odes::solve(problem, odes::RadauIIA{.stages = 3}).y_final()[1], std::exp(-1)));
}

void other_models() {
  const odes::models::CartesianPendulum<double> pendulum{.mass = 1, .length = 1, .g = 9.80665};
  const auto swing = odes::solve(pendulum.problem(3, std::numbers::pi / 2, 0.5), odes::RadauIIA{});
  CHECK(near(swing.y_final()[0], 0.3913826757, 1e-5) && near(pendulum.energy(pendulum.at_rest(0)), -9.80665));

  using Chain = odes::models::Chain<double>;
  const Chain chain{.links = 20, .mass = 1, .length = 1, .g = 9.80665};
  const auto fall = odes::solve(chain.problem(chain.folded(0.28), 0.1), odes::RadauIIA{});
  CHECK(near(Chain::tip(fall.y_final())[1], -0.0443054704, 1e-5) &&
        fall.y_final().size() == 20 * Chain::per_link);
  CHECK(near(chain.energy(chain.straight()), 0));

  using Robertson = odes::models::Robertson<double>;
  for (const Robertson::Form form : {Robertson::Form::ode, Robertson::Form::dae}) {
    const Robertson reactions{.k1 = 0.04, .k2 = 3e7, .k3 = 1e4};
    CHECK(near(odes::solve(reactions.problem(form, 40), odes::RadauIIA{}).y_final()[0], 0.7158270687));
  }
}

}  // namespace

int main() {
  matrices<float>();
  matrices<double>();
  matrices<long double>();
  matrices<std::complex<double>>();
  flags();
  diagnostics();
  adaptive_run();
  fixed_step_runs();
  double_pendulum();
  differential_algebraic();
  other_models();
  return failures == 0 ? 0 : 1;
}
