#include "bench/text/junit.hpp"

#include <algorithm>
#include <array>
#include <vector>

#include <fmt/format.h>

#include "bench/text/escape.hpp"

namespace sensebench {
namespace {

std::string junit_counts(std::string_view name, std::span<const JUnitTest> tests) {
  using enum JUnitTest::Result;
  const auto count = [&](JUnitTest::Result result) { return std::ranges::count(tests, result, &JUnitTest::result); };
  return fmt::format(R"(name="{}" tests="{}" failures="{}" errors="{}" skipped="{}")", escape_xml(name), tests.size(),
                     count(kFailure), count(kError), count(kSkipped));
}

std::string junit_test_case(const JUnitTest& test) {
  const std::string start =
      fmt::format(R"(    <testcase classname="{}" name="{}")", escape_xml(test.suite), escape_xml(test.name));
  const std::string message = escape_xml(test.message);
  if (test.result == JUnitTest::Result::kPassed) {
    return start + (message.empty() ? "/>\n" : fmt::format("><system-out>{}</system-out></testcase>\n", message));
  }
  // Some services show the attribute, and others the content.
  constexpr std::array<std::string_view, 4> kTags{"", "skipped", "failure", "error"};
  return fmt::format("{0}><{1} message=\"{2}\">{2}</{1}></testcase>\n", start,
                     kTags[static_cast<std::size_t>(test.result)], message);
}

}  // namespace

std::string junit_xml(std::string_view title, std::span<const JUnitTest> tests) {
  std::vector<std::vector<JUnitTest>> suites;
  for (const JUnitTest& test : tests) {
    const auto suite = std::ranges::find_if(suites, [&](const auto& each) { return each.front().suite == test.suite; });
    (suite == suites.end() ? suites.emplace_back() : *suite).push_back(test);
  }
  std::string xml =
      fmt::format("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites {}>\n", junit_counts(title, tests));
  for (const std::vector<JUnitTest>& suite : suites) {
    xml += fmt::format("  <testsuite {}>\n", junit_counts(suite.front().suite, suite));
    for (const JUnitTest& test : suite) xml += junit_test_case(test);
    xml += "  </testsuite>\n";
  }
  return xml + "</testsuites>\n";
}

}  // namespace sensebench
