// The stiff and differential-algebraic examples.
#pragma once

#include "homework/assignment/models/examples.hpp"
#include "homework/io/output/plot/animation.hpp"
#include "homework/tools/run/study.hpp"

namespace homework {

// What each is run with, unless the user says otherwise.
inline const Request pendulum_request{.t_end = 10};
inline const Request chain_request{.t_end = 0.6};
inline const Request robertson_request{.t_end = 1e11, .default_atol = 1e-16};

/// One motion from four forms of its equations.
[[nodiscard]] Study study(const Pendulum& pendulum, Request request, const Output& output);
/// A falling chain, whose tip can outrun a free mass.
[[nodiscard]] Study study(const Chain& chain, Request request, const Output& output,
                          Animation* film = nullptr);
/// What stiffness does to an explicit method.
[[nodiscard]] Study study(const Robertson& reactions, const Request& request, const Output& output);

}  // namespace homework
