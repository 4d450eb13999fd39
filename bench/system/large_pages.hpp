#pragma once

namespace sensebench {

/// Makes the default `std::pmr` resource put large blocks on large pages, where the system has them. The tuned
/// strategies keep what they bake there, as Embree does with its trees unasked. It lasts until the process ends.
void use_large_pages();

}  // namespace sensebench
