#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace sensebench {

/// The Highway targets that this build holds and this CPU runs, widest first. The first is the one in use.
std::vector<std::string> simd_targets();

/// Makes every kernel use the named target from now on, or with an empty name the widest again. It is for comparing
/// targets, and is not thread-safe. Returns false if there is no such target here.
bool hold_simd_to(std::string_view target);

/// How much of the target's width a kernel uses. Its results are the same.
enum class Vectors : std::uint8_t { kWidest, kUpTo256Bits };

/// The width for a short kernel between calls to Embree. After 512-bit arithmetic an Intel core runs all code slower
/// for a while: on Ice Lake the rays that follow take a fifth longer, which is more than the kernel gains.
Vectors vectors_beside_embree();

}  // namespace sensebench
