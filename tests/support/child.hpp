#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace sensebench::test {

/// `sensebench_tests child ACT WORD...` is the child in the tests of processes, which define its acts.
inline constexpr std::string_view kChildCommand = "child";
int act_as_child(std::string_view act, const std::vector<std::string>& words);

}  // namespace sensebench::test
