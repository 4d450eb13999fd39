#pragma once

namespace sensebench {

/// Forks, and returns in the child alone. The original process stays behind as its supervisor: when the child ends, or
/// on SIGTERM, it kills every process that descends from the child, and then ends as the child did.
/// Call it before the program starts a thread. Throws an Error if it cannot fork.
void continue_under_supervisor();

}  // namespace sensebench
