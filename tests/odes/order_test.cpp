// Each method's order, and what makes Gauss-Legendre special.
#include <cmath>
#include <numbers>

#include <boost/multiprecision/cpp_bin_float.hpp>

#include "tests/odes/every_method.hpp"
#include "tests/support/table.hpp"

namespace {

// With expression templates, which generic code trips over most easily.
using Wide =
    boost::multiprecision::number<boost::multiprecision::cpp_bin_float<50>, boost::multiprecision::et_on>;

/// y' = y^2 cos t from 1/2, which is neither linear nor autonomous: y = 1 / (2 - sin t).
template <class T, class Method>
double error_at(const Method& method, double step, double time) {
  using std::abs, std::cos, std::sin;
  const auto f = [](const T& t, std::span<const T> y, std::span<T> dy) { dy[0] = y[0] * y[0] * cos(t); };
  const auto s =
      odes::solve(odes::Problem<T>{f, {T(0.5)}, 0, 1}, method, {.fixed_step = T(step), .save_at = {T(time)}});
  return static_cast<double>(T(abs(s.y(0)[0] - 1 / (2 - sin(T(time))))));
}

template <class T, class Method>
double observed_order(const Method& method, double step, double time = 1) {
  return std::log2(error_at<T>(method, step, time) / error_at<T>(method, step / 2, time));
}

/// Euler's rigid body, which keeps |y|^2.
Problem rigid_body(double t_end) {
  const auto f = [](double, In y, Out dy) {
    dy[0] = 0.5 * y[1] * y[2];
    dy[1] = -y[2] * y[0];
    dy[2] = 0.5 * y[0] * y[1];
  };
  return {f, {std::cos(1.1), 0, std::sin(1.1)}, 0, t_end};
}

}  // namespace

TEST(Order, OfTheExplicitMethods) {
  EXPECT_NEAR(observed_order<double>(odes::Euler{}, 1.0 / 256), 1, 0.05);
  EXPECT_NEAR(observed_order<double>(odes::RK4{}, 1.0 / 128), 4, 0.05);
  EXPECT_NEAR(observed_order<Wide>(odes::DormandPrince5{}, 1.0 / 256), 5, 0.05);
}

TEST(Order, OfGaussIsTwiceItsStagesAtAndBetweenSteps) {
  for (const int stages : {1, 2, 3, 4, 5, 7}) {
    EXPECT_NEAR(observed_order<Wide>(odes::GaussLegendre{stages}, 1.0 / 64), 2 * stages, 0.1) << stages;
    EXPECT_NEAR(observed_order<Wide>(odes::GaussLegendre{stages}, 1.0 / 64, 0.987), 2 * stages, 0.3)
        << stages;
  }
}

TEST(Order, OfDormandPrinceBetweenSteps) {
  const auto local_error = [](double h) { return error_at<Wide>(odes::DormandPrince5{}, h, 0.3 * h); };
  EXPECT_GT(std::log2(local_error(1.0 / 64) / local_error(1.0 / 128)), 4.9);
}

TEST(Order, OfRadauIsTwiceItsStagesLessOne) {
  for (const int stages : {3, 5, 7}) {
    EXPECT_NEAR(observed_order<Wide>(odes::RadauIIA{stages}, 1.0 / 16), 2 * stages - 1, 0.2) << stages;
  }
}

TEST(Precision, ReachesEachTypesRounding) {
  EXPECT_LT(error_at<float>(odes::GaussLegendre{4}, 0.125, 1), 3e-7);
  EXPECT_LT(error_at<long double>(odes::GaussLegendre{8}, 0.125, 1), 1e-18);
  EXPECT_LT(error_at<Wide>(odes::GaussLegendre{20}, 0.125, 1), 1e-48);
  for (const int stages : {6, 7, 8, 12, 16, 33, 64}) {
    EXPECT_LT(error_at<double>(odes::GaussLegendre{stages}, 0.0625, 0.99), 2e-15) << stages;
  }
}

TEST(DormandPrince, ClosesTheArenstorfOrbit) {
  const auto f = [](double, In y, Out dy) {
    const double m = 0.012277471;
    const double a = std::pow(std::hypot(y[0] + m, y[1]), 3);
    const double b = std::pow(std::hypot(y[0] - 1 + m, y[1]), 3);
    dy[0] = y[2];
    dy[1] = y[3];
    dy[2] = y[0] + 2 * y[3] - (1 - m) * (y[0] + m) / a - m * (y[0] - 1 + m) / b;
    dy[3] = y[1] - 2 * y[2] - (1 - m) * y[1] / a - m * y[1] / b;
  };
  const std::vector<double> end = support::reference("arenstorf").rows.back();
  const Solution s = odes::solve(Problem{f, {0.994, 0, 0, end[4]}, 0, end[0]}, odes::DormandPrince5{},
                                 {.rtol = 1e-12, .atol = 1e-12});
  for (std::size_t i = 0; i < 4; ++i) EXPECT_NEAR(s.y_final()[i], end[i + 1], 1e-7);
}

TEST(Gauss, IsSymmetricAndKeepsQuadraticInvariants) {
  for (const int stages : {1, 2, 3, 8}) {
    const Problem there = rigid_body(50);
    const Solution s =
        odes::solve(there, odes::GaussLegendre{stages}, {.fixed_step = 0.5, .save_interval = 0.3});
    for (std::size_t k = 0; k < s.size(); ++k)
      EXPECT_NEAR(std::hypot(s.y(k)[0], s.y(k)[1], s.y(k)[2]), 1, 2e-14);
    const Problem back{there.f, {s.y_final().begin(), s.y_final().end()}, 50, 0};
    const Solution again = odes::solve(back, odes::GaussLegendre{stages}, {.fixed_step = 0.5});
    EXPECT_THAT(std::vector(again.y_final().begin(), again.y_final().end()),
                testing::Pointwise(testing::DoubleNear(1e-12), there.y0));
  }
}

TEST(Gauss, DenseOutputIsAsAccurateAsLongSteps) {
  const Solution s = odes::solve(oscillator(20), odes::GaussLegendre{}, {.fixed_step = 1, .dense = true});
  for (int k = 0; k < 200; ++k) EXPECT_NEAR(s.at(k * 0.0999)[0], std::cos(k * 0.0999), 1e-14);
}

TEST(Gauss, UsesABatchInPlaceOfF) {
  Problem problem = scalar([](double, double) { return NAN; }, 0, 2);
  problem.y0 = {0, 1};
  problem.f_batch = [](In t, In y, Out dy) {
    for (std::size_t k = 0; k < t.size(); ++k) {
      dy[k] = std::cos(t[k]);
      dy[t.size() + k] = -y[t.size() + k];
    }
  };
  const Solution s = odes::solve(problem, odes::GaussLegendre{}, {.fixed_step = 0.25});
  EXPECT_NEAR(s.y_final()[0], std::sin(2), 1e-15);
  EXPECT_NEAR(s.y_final()[1], std::exp(-2), 1e-15);
}

TEST(Gauss, ConvergesWhenAVariableIsOnlyRoundingError) {
  Problem problem = oscillator(10);
  problem.y0.push_back(0);
  problem.f = [f = problem.f](double t, In y, Out dy) {
    f(t, y, dy);
    dy[2] = (y[0] + y[1]) * 0.1 - y[0] * 0.1 - y[1] * 0.1;
  };
  for (const int stages : {2, 8})
    EXPECT_TRUE(odes::solve(problem, odes::GaussLegendre{stages}, {.fixed_step = 0.1}).ok());
}

TEST(Gauss, NamesAStepThatIsTooLongOrSubdividesIt) {
  const Problem quick =
      scalar([](double t, double y) { return -200 * (y - std::cos(t)) - std::sin(t); }, 1, 2);
  EXPECT_EQ(odes::solve(quick, odes::GaussLegendre{}, {.fixed_step = 1}).status(), Status::no_convergence);
  const Options tight{.rtol = 1e-14, .atol = 1e-14, .fixed_step = 1};
  EXPECT_NEAR(odes::solve(quick, odes::GaussLegendre{.subdivide = true}, tight).y_final()[0], std::cos(2),
              1e-12);

  const Problem spike = scalar([](double t, double) { return 1e-4 / (1e-8 + t * t); }, 0, 10, -10.3);
  const Solution s = odes::solve(spike, odes::GaussLegendre{.subdivide = true}, tight);
  EXPECT_NEAR(s.y_final()[0], std::atan(1e5) + std::atan(1.03e5), 1e-10);
  EXPECT_LT(s.stats().accepted, 200U);
}

TEST(Gauss, RefusesImpossibleStages) {
  for (const odes::GaussLegendre method : {odes::GaussLegendre{0}, {-1}, {100000}, {2, true}}) {
    EXPECT_EQ(odes::solve(oscillator(1), method, {.fixed_step = 0.1}).status(), Status::invalid_input);
  }
}
