// Kinds of model that are easy to get silently wrong, each with seeded random sizes and units, against closed
// forms.
#include <array>
#include <cmath>
#include <functional>
#include <map>
#include <numbers>
#include <random>
#include <set>
#include <sstream>
#include <string>
#include <vector>

#include <gmock/gmock.h>

#include <odes/simulate.hpp>
#include <odes/sweep.hpp>

namespace any_input_test {

using odes::Equations, odes::Status;
using std::numbers::pi;
using Values = std::map<std::string, double>;

class Draw {
 public:
  double between(double low, double high) {
    return low + (high - low) * static_cast<double>(random_()) / 0x1p32;
  }
  double decades(double low, double high) { return std::pow(10.0, between(low, high)); }
  double unit() { return decades(-20, 20); }

 private:
  std::mt19937 random_{21};
};

struct Case {
  Values parameters;
  /// Of the first variable at the end, with the size against which it is judged.
  double answer = 0;
  double size = 1;
};

struct Kind {
  const char* name;
  const char* text;
  std::function<Case(Draw&)> make;
  Status status = Status::success;
  double tolerance = 1e-7;
  std::size_t count = 200;
};

/// In units L and T: a feature of width w at c, in a span of T.
Values feature(Draw& draw, double narrowest = -7) {
  const double T = draw.unit();
  return {{"L", draw.unit()},
          {"T", T},
          {"c", T * draw.between(0.2, 0.8)},
          {"w", T * draw.decades(narrowest, -2.5)}};
}

/// A rate of L / w times a shape of this area adds so many L to a start of 0 or L.
std::function<Case(Draw&)> pulse(const std::function<double(double before, double after)>& area) {
  return [=](Draw& draw) {
    Values p = feature(draw);
    p["a"] = draw.between(0, 1) < 0.5 ? 0 : p["L"];
    return Case{p, p["a"] + p["L"] * area(p["c"] / p["w"], (p["T"] - p["c"]) / p["w"]), p["L"]};
  };
}

/// The first variable moves by L in T, and ends at the place c + `edge` w.
std::function<Case(Draw&)> window(double edge) {
  return [=](Draw& draw) {
    Values p = feature(draw, -11);
    p["c"] *= p["L"] / p["T"];
    p["w"] *= p["L"] / p["T"];
    return Case{p, p["c"] + edge * p["w"], 1e4 * p["w"] + 1e-7 * p["L"]};
  };
}

Case units_alone(Draw& draw) {
  return {{{"L", draw.unit()}, {"T", draw.unit()}, {"r", draw.between(0.5, 2)}}};
}

/// The answer is L times a function of r.
std::function<Case(Draw&)> in_units(const std::function<double(double r)>& answer) {
  return [=](Draw& draw) {
    Values p = units_alone(draw).parameters;
    return Case{p, p["L"] * answer(p["r"]), p["L"]};
  };
}

const std::vector<Kind> kinds{
    {"capacitor", "T*q' + q = L*sin(r*t/T); q(0) = 0; output V = q/L; t_end = 300*T",
     in_units([](double r) { return (std::sin(300 * r) - r * std::cos(300 * r)) / (1 + r * r); })},
    {"reactions", "c' = k/(L*T)*a^2; a' = -k/(L*T)*a^2 - a/T; c(0) = 0; a(0) = L; t_end = s*T",
     [](Draw& draw) {
       const double L = draw.unit(), k = draw.decades(-3, 3), made = L * (1 - std::log1p(k) / k);
       return Case{{{"L", L}, {"T", draw.unit()}, {"k", k}, {"s", draw.decades(2, 9)}}, made, made};
     }},
    {"orbit",
     "k = L^3/T^2; d = sqrt(x^2 + y^2); x'' = -k*x/d^3; y'' = -k*y/d^3; x(0) = L; x'(0) = 0; y(0) = 0; y'(0) "
     "= L/T; t_end = 20*r*T",
     in_units([](double r) { return std::cos(20 * r); })},
    {"noise",
     "x'' = -x/T^2; z' = (x^2 + (T*x')^2 - L^2)/T; u' = z; x(0) = L; x'(0) = 0; z(0) = 0; u(0) = 0; output "
     "miss = x - L*cos(t/T); t_end = 20*r*T",
     in_units([](double r) { return std::cos(20 * r); }), Status::success, 1e-7, 50},

    {"last_atom", "s' = L/T; N' = -N/T; s(0) = 0; N(0) = 10^(17*r); when N < 1: stop; t_end = 200*T",
     in_units([](double r) { return 17 * r * std::numbers::ln10; }), Status::stopped},
    {"regrowth", "B' = if(t < 50*r*T, -B, B)/T; B(0) = L; t_end = 100*r*T",
     in_units([](double) { return 1; })},
    {"slow_decay", "z' = -x'/x*L; x' = -x^2/(L*T); z(0) = 0; x(0) = L; t_end = 10^(10*r)*T",
     in_units([](double r) { return std::log1p(std::pow(10, 10 * r)); })},

    {"window", "x' = L/T; x(0) = 0; when x > c && x < c + w: stop; t_end = T", window(0), Status::stopped},
    {"window_of_abs", "x' = L/T; x(0) = 0; when abs(x - c) < w: stop; t_end = T", window(-1),
     Status::stopped},
    {"window_of_distance",
     "x' = L/T; y' = 0; x(0) = 0; y(0) = 0.6*w; when sqrt((x - c)^2 + y^2) < w: stop; t_end = T",
     window(-0.8), Status::stopped},
    {"window_in_f", "y' = if(abs(t - c) < w, L/w, 0); y(0) = a; t_end = T",
     pulse([](double, double) { return 2; })},
    {"window_on_a_wave", "y' = if(cos(x) > cos(w), L/(w*T), 0); x' = 1/T; y(0) = 0; x(0) = 1; t_end = 20*T",
     [](Draw& draw) {
       const double L = draw.unit();
       return Case{{{"L", L}, {"T", draw.unit()}, {"w", draw.decades(-4, -1)}}, 6 * L, 10 * L};
     }},

    {"gaussian", "y' = L/w*exp(-((t - c)/w)^2); y(0) = a; t_end = T",
     pulse([](double, double) { return std::sqrt(pi); })},
    {"lorentzian", "y' = L/w/(1 + ((t - c)/w)^2); y(0) = a; t_end = T",
     pulse([](double before, double after) { return std::atan(before) + std::atan(after); })},
    {"sech", "y' = L/w/cosh((t - c)/w)^2; y(0) = a; t_end = T", pulse([](double, double) { return 2; })},
    {"tanh_gate", "y' = L/w*(tanh((t - c)/w) - tanh((t - c)/w - 3)); y(0) = a; t_end = T",
     pulse([](double, double) { return 6; })},
    {"logistic_gate", "u = (t - c)/w; y' = L/w/((1 + exp(-u))*(1 + exp(u))); y(0) = a; t_end = T",
     pulse([](double, double) { return 1; })},
    {"two_logistic_edges",
     "u = (t - c)/w; y' = L/w*(1/(1 + exp(-u)) - 1/(1 + exp(100 - u))); y(0) = a; t_end = 1.5*T",
     pulse([](double, double) { return 100; }), Status::success, 1e-5, 50},
    {"half_circle", "y' = L/w*sqrt(max(0, 1 - ((t - c)/w)^2)); y(0) = a; t_end = T",
     pulse([](double, double) { return pi / 2; })},
    {"high_power", "y' = L/T*sin(t/T)^(2*n); y(0) = L; t_end = 3*pi*T",
     [](Draw& draw) {  // Wallis's integral
       const double L = draw.unit(), n = std::round(draw.decades(1, 5));
       return Case{{{"L", L}, {"T", draw.unit()}, {"n", n}},
                   L + 3 * L * std::sqrt(pi) * std::exp(std::lgamma(n + 0.5) - std::lgamma(n + 1)),
                   L};
     }},
    {"barrier", "v(0) = r*L/T; x(0) = -d*L; x' = v; v' = 2*x/T^2*exp(-(x/L)^2); t_end = 1000*d*T",
     [](Draw& draw) {
       Values p{
           {"L", draw.unit()}, {"T", draw.unit()}, {"r", draw.between(0.2, 1.3)}, {"d", draw.decades(1, 6)}};
       return Case{p, -p["r"] * p["L"] / p["T"], p["L"] / p["T"]};
     }},

    {"saturation", "s' = -L/T*s/(K*L + s); s(0) = L; t_end = r*T",
     [](Draw& draw) {
       const double L = draw.unit();
       return Case{
           {{"L", L}, {"T", draw.unit()}, {"K", draw.decades(-22, -3)}, {"r", draw.between(1.5, 100)}}, 0, L};
     }},
    {"pole", "y' = L*w/(T*(t - c)); y(0) = L; t_end = T", [](Draw& draw) { return Case{feature(draw, -11)}; },
     Status::non_finite},
    {"pole_on_a_switch", "y' = L/abs(t - c); y(0) = 0; t_end = T",
     [](Draw& draw) { return Case{feature(draw)}; }, Status::non_finite},
    {"guard", "u = t/T - r; y' = L/T*if(u ~= 0, u/(1 - exp(-u)), 1); y(0) = 0; t_end = 2*r*T",
     in_units([](double r) {  // the even part of the integrand is u/2 coth(u/2); Simpson's rule
       constexpr int n = 2000;
       double sum = 1;
       for (int k = 1; k <= n; ++k)
         sum += (k == n ? 1 : k % 2 == 1 ? 4 : 2) * (r * k / n / 2) / std::tanh(r * k / n / 2);
       return 2 * sum * r / n / 3;
     })},

    {"jump_in_time", "u = if(t < r*T, 0, L); v' + v/T = u'; v(0) = 0; t_end = 3*T", units_alone,
     Status::non_finite},
    {"jump_in_potential",
     "lagrangian (T*x')^2/2 - if(x > r*L, 10*L^2, 0); x(0) = 0; x'(0) = L/T; t_end = 3*T", units_alone,
     Status::non_finite},
    {"kink_in_a_wire", "y = max(x - r*L, 0); lagrangian x'^2 + y'^2; x(0) = 0; x'(0) = L/T; t_end = 3*T",
     units_alone, Status::non_finite},
    {"soft_wall", "lagrangian (T*x')^2/2 - max(x - r*L, 0)^2/2; x(0) = 0; x'(0) = L/T; t_end = 10*T",
     in_units([](double r) { return 2 * r + pi - 10; })},

    {"noise_at_a_switch",
     "A' = -A/T; c = max(C, 0)/L; C' = (A - 50*L*c^p/(1 + c^p))/T; C(0) = 0; A(0) = L; t_end = s*T",
     [](Draw& draw) {
       const double L = draw.unit();
       return Case{
           {{"L", L}, {"T", draw.unit()}, {"p", draw.between(0.4, 0.7)}, {"s", draw.decades(1.5, 3)}}, 0, L};
     },
     Status::success, 1e-7, 16},
    {"edge_of_a_root", "s' = L/T; h' = -sqrt(h*L)/T; s(0) = 0; h(0) = r*L; when h <= 0: stop; t_end = 10*T",
     in_units([](double r) { return 2 * std::sqrt(r); }), Status::stopped, 1e-6},
    {"edge_of_a_power", "y' = L/T*(h/L)^1.5; h' = -L/T; y(0) = 0; h(0) = r*L; when h < 0: stop; t_end = 10*T",
     in_units([](double r) { return std::pow(r, 2.5) / 2.5; }), Status::stopped},
    {"explicit_system", "x' = v; v' = -x'^2/L; x(0) = 0; v(0) = L/T; t_end = 10*r*T",
     in_units([](double r) { return std::log1p(10 * r); })},
    {"equilibrium",
     "a' = -p*a + q*b; b' = p*a - (q + u)*b + v*c; c' = u*b - v*c; a(0) = L; b(0) = 0; c(0) = 0; t_end = T",
     [](Draw& draw) {
       const double L = draw.unit(), rate = draw.unit();
       Values k{{"L", L}, {"T", draw.decades(5, 36) / rate}};
       for (const char* name : {"p", "q", "u", "v"}) k[name] = rate * draw.decades(-1, 1);
       return Case{k, L / (1 + k["p"] / k["q"] * (1 + k["u"] / k["v"])), L};
     }},
};

std::string text_of(const Kind& kind, const Values& parameters) {
  std::ostringstream text;
  text.precision(17);
  for (const auto& [name, value] : parameters) text << name << " = " << value << "; ";
  return text.str() + kind.text;
}

/// What is wrong with how a run has ended, or else nothing.
std::string fault(const Kind& kind, const Case& given, Status status, double first_variable, bool vouches) {
  const auto is_ok = [](Status one) { return one == Status::success || one == Status::stopped; };
  if (!is_ok(kind.status)) return is_ok(status) ? "wrong success" : "";
  if (!is_ok(status)) return "false failure";
  const double error = std::abs(first_variable - given.answer) / given.size;
  if (status != kind.status || !(error <= kind.tolerance))
    return "wrong success, by " + odes::detail::show(error, 2);
  return vouches ? "" : "false doubt";
}

class AnyInput : public testing::TestWithParam<Kind> {
 protected:
  static std::vector<Case> cases() {
    Draw draw;
    std::vector<Case> all(GetParam().count);
    for (Case& one : all) one = GetParam().make(draw);
    return all;
  }
};

TEST_P(AnyInput, Run) {
  for (const Case& given : cases()) {
    const std::string text = text_of(GetParam(), given.parameters);
    const odes::Simulation run = odes::simulate(Equations::parse(text), {.max_steps = 200'000});
    EXPECT_EQ(fault(GetParam(), given, run.status, run.last.y.at(0), !run.passed_horizon()), "")
        << text << "\n"
        << run.message << "; " << run.doubt();
  }
}

TEST_P(AnyInput, RunByOtherMethods) {
  const std::array<odes::AnyMethod, 3> methods{odes::DormandPrince8{}, odes::RadauIIA{}, odes::Automatic{}};
  Kind kind = GetParam();
  kind.tolerance = std::max(1e3 * kind.tolerance, 1e-4);
  const std::vector<Case> all = cases();
  const std::set<std::string> stiff{"reactions", "saturation", "noise_at_a_switch", "equilibrium"};
  for (std::size_t k = 0; k < all.size() / 8; ++k) {
    if (k % 3 == 0 && stiff.contains(kind.name)) continue;
    const std::string text = text_of(kind, all[k].parameters);
    const odes::Simulation run = odes::simulate(
        Equations::parse(text), {.method = methods[k % 3], .rtol = 1e-8, .max_steps = 200'000});
    EXPECT_EQ(fault(kind, all[k], run.status, run.last.y.at(0), !run.passed_horizon()), "")
        << text << "\n"
        << run.method << ": " << run.message << "; " << run.doubt();
  }
}

TEST_P(AnyInput, Sweep) {
  const std::vector<Case> all = cases();
  std::vector<std::string> names;
  std::vector<double> table;
  for (const auto& entry : all[0].parameters) names.push_back(entry.first);
  for (const Case& given : all) {
    for (const auto& entry : given.parameters) table.push_back(entry.second);
  }
  const Equations model = Equations::parse(text_of(GetParam(), all[0].parameters), {}, names);
  for (const odes::SweepRun& run : odes::sweep(model, table, {.nudge = 1e-14})) {
    const Case& given = all[run.number];
    EXPECT_EQ(fault(GetParam(), given, run.status, run.y_final.at(0), run.agrees), "")
        << text_of(GetParam(), given.parameters) << "\n"
        << run.message();
  }
}

INSTANTIATE_TEST_SUITE_P(Of, AnyInput, testing::ValuesIn(kinds),
                         [](const auto& one) { return one.param.name; });

void PrintTo(const Kind& kind, std::ostream* out) { *out << kind.name; }

}  // namespace any_input_test
