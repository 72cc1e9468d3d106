// The ways in which a right table may still differ from the model's own rows.
#pragma once

#include "homework/tools/verify/trajectory.hpp"

namespace homework::verification {

/// Turns degrees into radians, unwraps angles, and drops the rows that stand on an impact, as those may show
/// either side of it. Notes what it finds.
void undo_conventions(const Model& model, Trajectory& table);

}  // namespace homework::verification
