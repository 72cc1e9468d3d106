// Initial value problems M y' = f(t, y): describe one, pick a method, and call odes::solve.
#pragma once

#include <odes/methods/dormand_prince.hpp>
#include <odes/methods/euler.hpp>
#include <odes/methods/gauss_legendre.hpp>
#include <odes/methods/radau_iia.hpp>
#include <odes/methods/rk4.hpp>
#include <odes/options.hpp>
#include <odes/problem.hpp>
#include <odes/solution.hpp>
#include <odes/solve.hpp>
