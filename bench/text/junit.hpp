#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace sensebench {

struct JUnitTest {
  enum class Result : std::uint8_t { kPassed, kSkipped, kFailure, kError };

  std::string suite;
  std::string name;
  Result result = Result::kPassed;
  std::string message;  ///< For a test that passed, it is given as its output.
};

/// JUnit XML, as CI services read it. Suites come in the order of their first tests.
std::string junit_xml(std::string_view title, std::span<const JUnitTest> tests);

}  // namespace sensebench
