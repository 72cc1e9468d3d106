#pragma once

namespace lufac::detail {

/// The cores that the caller may run on, at least 1. Under taskset or a batch system the machine has more.
[[nodiscard]] unsigned usable_cores();

}  // namespace lufac::detail
