#pragma once

#include <filesystem>
#include <string_view>

namespace sensebench::plugin {

/// `sensebench serve-plug-in PATH` is how the harness starts a plug-in's process.
inline constexpr std::string_view kServeCommand = "serve-plug-in";

/// The whole life of that process: it answers its parent's requests until the channel closes.
void serve(const std::filesystem::path& library);

}  // namespace sensebench::plugin
