cmake_minimum_required(VERSION 3.22)
project(sensebench VERSION 0.1.0 LANGUAGES C CXX
        DESCRIPTION "Benchmark and validation harness for the sight and hearing of game characters")

option(SENSEBENCH_BUILD_HARNESS "Build the sensebench command as well as the core library" ${PROJECT_IS_TOP_LEVEL})
option(SENSEBENCH_BUILD_TESTS "Build the tests" OFF)
option(SENSEBENCH_WERROR "Treat warnings as errors" OFF)
option(SENSEBENCH_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)

if(PROJECT_IS_TOP_LEVEL)
  if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
  endif()
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
endif()

list(APPEND CMAKE_MODULE_PATH "${PROJECT_SOURCE_DIR}/cmake")
include(Targets)

add_subdirectory(core)
if(SENSEBENCH_BUILD_HARNESS)
  add_subdirectory(bench)
  add_subdirectory(cli)
  if(SENSEBENCH_BUILD_TESTS)
    enable_testing()
    add_subdirectory(tests)
  endif()
endif()
