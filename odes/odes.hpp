// Initial value problems M y' = f(t, y): describe one, pick a method, and call odes::solve.
#pragma once

#include <odes/integrator.hpp>
#include <odes/method_list.hpp>
#include <odes/options.hpp>
#include <odes/problem.hpp>
#include <odes/solution.hpp>
#include <odes/solve.hpp>
