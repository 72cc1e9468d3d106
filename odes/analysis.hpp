// The inverse questions about a model from text. docs/analysis.md describes them.
#pragma once

#include <odes/analysis/boundary_values.hpp>
#include <odes/analysis/equilibria.hpp>
#include <odes/analysis/fit.hpp>
#include <odes/analysis/sensitivities.hpp>
