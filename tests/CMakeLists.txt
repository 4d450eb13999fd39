find_package(GTest CONFIG REQUIRED)
find_package(Recast REQUIRED)

add_executable(sensebench_tests)
sensebench_target(sensebench_tests)
target_link_libraries(sensebench_tests PRIVATE sensebench_bench sensebench_c Recast::Detour GTest::gmock)
sensebench_program(sensebench_tests)
if(WIN32)
  # The others type commands into bash. scripts/test-windows has the Linux build run them on the Windows command.
  get_target_property(sources sensebench_tests SOURCES)
  list(FILTER sources EXCLUDE REGEX "/tests/(cli|fuzz|independent|project|released)/|/(properties_test|browser)\\.cpp$")
  set_target_properties(sensebench_tests PROPERTIES SOURCES "${sources}" RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/core")
else()
  find_package(rapidcheck CONFIG REQUIRED)
  target_link_libraries(sensebench_tests PRIVATE rapidcheck)
endif()
add_dependencies(sensebench_tests sensebench)
get_target_property(sources sensebench_tests SOURCES)
list(FILTER sources EXCLUDE REGEX "/benchmarks/[^/]*$")
set_target_properties(sensebench_tests PROPERTIES SOURCES "${sources}")
set_source_files_properties(support/cli.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON SKIP_PRECOMPILE_HEADERS ON
  COMPILE_DEFINITIONS "SENSEBENCH_BINARY_DIR=\"${PROJECT_BINARY_DIR}\";SENSEBENCH_SOURCE_DIR=\"${PROJECT_SOURCE_DIR}\"")
# The code under test is optimised; the tests' own code is quicker to build than to run.
target_compile_options(sensebench_tests PRIVATE -O0)
if(SENSEBENCH_SANITIZE)
  # Checks of every pointer double the time that the tests' own code takes to build. The code under test keeps them.
  target_compile_options(sensebench_tests PRIVATE -fno-sanitize=null,alignment,vptr,pointer-overflow,object-size)
endif()
target_precompile_headers(sensebench_tests PRIVATE <gmock/gmock.h> <gtest/gtest.h> <filesystem> <fmt/format.h>)

foreach(source ../fixtures/plugin/example.c bench/sensors/plugin/test_plugin.c)
  get_filename_component(plugin ${source} NAME_WE)
  add_library(${plugin} MODULE ${source})
  set_target_properties(${plugin} PROPERTIES C_STANDARD 99 C_VISIBILITY_PRESET hidden UNITY_BUILD OFF)
  target_compile_options(${plugin} PRIVATE -Wall -Wextra -Wpedantic -Wconversion $<$<BOOL:${SENSEBENCH_WERROR}>:-Werror>)
  target_link_libraries(${plugin} PRIVATE sensebench::plugin m)
  add_dependencies(sensebench_tests ${plugin})
endforeach()

add_executable(library_cost EXCLUDE_FROM_ALL benchmarks/library_cost.cpp)
sensebench_options(library_cost)
target_link_libraries(library_cost PRIVATE sensebench_bench)

include(GoogleTest)
gtest_discover_tests(sensebench_tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES
  PROPERTIES ENVIRONMENT "LSAN_OPTIONS=suppressions='${CMAKE_CURRENT_SOURCE_DIR}/leaks.supp':print_suppressions=0")

# These build other projects, which the sanitizers would only slow down.
if(SENSEBENCH_INSTALL AND NOT SENSEBENCH_SANITIZE AND NOT WIN32)
  set(install_cases plugin library fetch)
  if(EXISTS /etc/debian_version)
    list(APPEND install_cases packages)
  endif()
  foreach(case IN LISTS install_cases)
    add_test(NAME Install.${case} COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/install/check" ${case} "${PROJECT_BINARY_DIR}")
    # Installing writes in the build folder. The cost starts these first, beside the short tests.
    set_tests_properties(Install.${case} PROPERTIES RESOURCE_LOCK installation COST 100
                         ENVIRONMENT "CC=${CMAKE_C_COMPILER};CXX=${CMAKE_CXX_COMPILER}")
  endforeach()
endif()
