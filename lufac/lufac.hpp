// LU factorization with partial pivoting, and the two triangular solves. Start with textbook.hpp.
#pragma once

#include <lufac/band_matrix.hpp>
#include <lufac/diagnostics.hpp>
#include <lufac/fixed_matrix.hpp>
#include <lufac/flag.hpp>
#include <lufac/lu.hpp>
#include <lufac/matrix.hpp>
#include <lufac/matrix_view.hpp>
#include <lufac/refinement.hpp>
#include <lufac/transposed.hpp>
