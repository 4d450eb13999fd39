find_package(GTest CONFIG REQUIRED)
find_package(rapidcheck CONFIG REQUIRED)

add_executable(sensebench_tests)
sensebench_target(sensebench_tests)
target_link_libraries(sensebench_tests PRIVATE sensebench_bench GTest::gmock_main rapidcheck)
add_dependencies(sensebench_tests sensebench)
set_source_files_properties(support/cli.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON SKIP_PRECOMPILE_HEADERS ON
  COMPILE_DEFINITIONS "SENSEBENCH_BINARY_DIR=\"${PROJECT_BINARY_DIR}\";SENSEBENCH_SOURCE_DIR=\"${PROJECT_SOURCE_DIR}\"")
# The code under test is optimised; the tests' own code is quicker to build than to run.
target_compile_options(sensebench_tests PRIVATE -O0)
target_precompile_headers(sensebench_tests PRIVATE <gmock/gmock.h> <gtest/gtest.h> <filesystem> <fmt/format.h>)

include(GoogleTest)
gtest_discover_tests(sensebench_tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES)
