#include "core/base/simd.hpp"

#include <algorithm>
#include <cstdint>

#include <hwy/targets.h>

namespace sensebench {

std::vector<std::string> simd_targets() {
  std::vector<std::string> names;
  for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) names.emplace_back(hwy::TargetName(target));
  return names;
}

bool hold_simd_to(std::string_view target) {
  hwy::SetSupportedTargetsForTest(0);
  if (target.empty()) return true;
  const std::vector<std::int64_t> targets = hwy::SupportedAndGeneratedTargets();
  const auto found = std::ranges::find_if(targets, [&](std::int64_t t) { return target == hwy::TargetName(t); });
  if (found == targets.end()) return false;
  hwy::SetSupportedTargetsForTest(*found);
  return true;
}

Vectors vectors_beside_embree() {
#if HWY_ARCH_X86
  if (__builtin_cpu_is("intel")) return Vectors::kUpTo256Bits;
#endif
  return Vectors::kWidest;
}

}  // namespace sensebench
