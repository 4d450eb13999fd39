#include "bench/system/core_pin.hpp"

#include <sched.h>

namespace sensebench {
namespace {

void allow_cores(const std::vector<unsigned>& cores) {
  cpu_set_t set{};
  for (const unsigned core : cores) CPU_SET(core, &set);
  sched_setaffinity(0, sizeof set, &set);
}

}  // namespace

CorePin::CorePin() {
  cpu_set_t set{};
  const int current = sched_getcpu();
  if (current < 0 || sched_getaffinity(0, sizeof set, &set) != 0) return;
  for (unsigned core = 0; core < CPU_SETSIZE; ++core) {
    if (CPU_ISSET(core, &set)) allowed_before_.push_back(core);
  }
  allow_cores({static_cast<unsigned>(current)});
}

CorePin::~CorePin() {
  if (!allowed_before_.empty()) allow_cores(allowed_before_);
}

}  // namespace sensebench
