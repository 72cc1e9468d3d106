#pragma once

#include <cstddef>

namespace support {

/// How often operator new has been called in this program.
std::size_t allocation_count();

}  // namespace support
