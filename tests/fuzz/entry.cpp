// libFuzzer's way into the one target that scripts/fuzz names.

#ifdef SENSEBENCH_FUZZ_TARGET

#include <cstddef>
#include <cstdint>

#include "core/base/error.hpp"
#include "tests/fuzz/targets.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) try {
  sensebench::fuzz::SENSEBENCH_FUZZ_TARGET({reinterpret_cast<const char*>(data), size});
  return 0;
} catch (const sensebench::Error&) {
  return 0;
}

#endif
