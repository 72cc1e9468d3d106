// Each method's order, and what makes Gauss-Legendre special.
#include <cmath>
#include <numbers>
#include <numeric>

#include <boost/multiprecision/cpp_bin_float.hpp>

#include "tests/odes/every_method.hpp"
#include "tests/support/nonstiff_problems.hpp"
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
  EXPECT_NEAR(observed_order<double>(odes::Heun{}, 1.0 / 256, 0.987), 2, 0.05);
  EXPECT_NEAR(observed_order<Wide>(odes::DormandPrince8{}, 1.0 / 64), 8, 0.1);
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

TEST(BackwardEuler, DividesByOneLessHTimesTheRate) {
  for (const double rate : {-1e6, -3.0, 0.5}) {
    const Solution s = odes::solve(scalar([rate](double, double y) { return rate * y; }, 1, 1),
                                   odes::BackwardEuler{}, {.fixed_step = 0.5});
    EXPECT_NEAR(s.y_final()[0], std::pow(1 - rate / 2, -2), 1e-14);
  }
  EXPECT_NEAR(observed_order<double>(odes::BackwardEuler{}, 1.0 / 256), 1, 0.05);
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
  const std::vector<double> end = support::reference("arenstorf").rows.back();
  for (const odes::AnyMethod method : {odes::AnyMethod{odes::DormandPrince5{}}, {odes::DormandPrince8{}}}) {
    const Solution s = odes::solve(support::arenstorf(), method, {.rtol = 1e-12, .atol = 1e-12});
    for (std::size_t i = 0; i < 4; ++i) EXPECT_NEAR(s.y_final()[i], end[i + 1], 1e-7);
  }
}

TEST(DormandPrince8, ItsCoefficientsMeetTheOrderConditions) {
  // Each rooted tree gives one condition: its weighted stage values sum to theta^order over its density
  // (Hairer, Norsett and Wanner, Solving ODEs I, II.2). Grafting one tree on another's root makes them all.
  using Tableau = odes::detail::DormandPrince8Tableau<Wide>;
  const Tableau& tableau = Tableau::get();
  struct Tree {
    int order;
    int density;
    std::size_t last_branch;
    Tableau::Weights stages;
  };
  const auto dot = [](const Tableau::Weights& a, const Tableau::Weights& b) {
    return std::inner_product(a.begin(), a.end(), b.begin(), Wide(0));
  };
  std::vector<Tree> trees{{1, 1, 0, {}}};
  trees[0].stages.fill(1);
  for (int order = 2; order <= 8; ++order) {
    const std::size_t known = trees.size();
    for (std::size_t trunk = 0; trunk < known; ++trunk) {
      for (std::size_t branch = trees[trunk].last_branch; branch < known; ++branch) {
        if (trees[trunk].order + trees[branch].order != order) continue;
        Tree tree{order, trees[trunk].density / trees[trunk].order * order * trees[branch].density, branch,
                  trees[trunk].stages};
        for (std::size_t i = 0; i < Tableau::stages; ++i)
          tree.stages[i] *= dot(tableau.a[i], trees[branch].stages);
        trees.push_back(tree);
      }
    }
  }
  ASSERT_EQ(trees.size(), 200U);
  const auto size = [](const Wide& x) { return std::abs(static_cast<double>(x)); };
  for (std::size_t i = 0; i < Tableau::stages; ++i) EXPECT_LT(size(trees[1].stages[i] - tableau.c[i]), 1e-27);
  const Wide theta = Wide(3) / 10;
  for (const Tree& tree : trees) {
    const Wide whole = dot(tableau.a[12], tree.stages);
    EXPECT_LT(size(whole - Wide(1) / tree.density), 1e-27);
    EXPECT_TRUE(tree.order > 5 || size(dot(tableau.error5, tree.stages)) < 1e-27);
    EXPECT_TRUE(tree.order > 3 || size(dot(tableau.order3, tree.stages) - whole) < 1e-27);
    Wide dense = 0;
    for (std::size_t m = 4; m-- > 0;)
      dense = (dense + dot(tableau.dense[m], tree.stages)) * (m % 2 == 1 ? theta : Wide(1 - theta));
    dense = (dense + 2 * whole - tree.stages[0] - tree.stages[12]) * theta;
    dense = ((dense + tree.stages[0] - whole) * (1 - theta) + whole) * theta;
    EXPECT_TRUE(tree.order > 7 || size(dense - pow(theta, tree.order) / tree.density) < 1e-26);
  }
}

TEST(DormandPrince8, RefusesAToleranceBeyondItsDigits) {
  const odes::Problem<Wide> decay{
      [](const Wide&, std::span<const Wide> y, std::span<Wide> dy) { dy[0] = -y[0]; }, {1}, 0, 0.125};
  const odes::Options<Wide> fine{.rtol = 1e-25, .atol = 1e-25};
  EXPECT_LT(abs(odes::solve(decay, odes::DormandPrince8{}, fine).y_final()[0] - exp(-decay.t_end)), 1e-24);
  const odes::Options<Wide> finer{.rtol = 1e-32, .atol = 1e-32};
  EXPECT_THAT(odes::solve(decay, odes::DormandPrince8{}, finer).message(), testing::HasSubstr("27 digits"));
  EXPECT_LT(abs(odes::solve(decay, odes::Automatic{}, finer).y_final()[0] - exp(-decay.t_end)), 1e-31);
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
