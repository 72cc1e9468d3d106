// The files that the command has read, so that no output replaces one of them under any name.
#pragma once

#include <filesystem>
#include <optional>

namespace homework {

/// Devices and pipes are passed over, as writing to them destroys nothing. Call it before threads start.
void remember_input(const std::filesystem::path& path);

/// The input that `path` is, or is a link to.
[[nodiscard]] std::optional<std::filesystem::path> input_at(const std::filesystem::path& path);

}  // namespace homework
