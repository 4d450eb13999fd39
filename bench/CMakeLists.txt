find_package(assimp CONFIG REQUIRED)
find_package(benchmark CONFIG REQUIRED)
find_package(Boost CONFIG REQUIRED)
find_package(fmt CONFIG REQUIRED)
find_package(ICU REQUIRED COMPONENTS uc data)
find_package(nlohmann_json CONFIG REQUIRED)
find_package(tomlplusplus CONFIG REQUIRED)
find_package(Recast REQUIRED)
find_package(ZLIB REQUIRED)
find_library(DRACO_LIBRARY draco REQUIRED)

add_library(sensebench_bench STATIC)
sensebench_target(sensebench_bench)
target_link_libraries(sensebench_bench
  PUBLIC sensebench::core fmt::fmt nlohmann_json::nlohmann_json
  PRIVATE assimp::assimp benchmark::benchmark Boost::headers tomlplusplus::tomlplusplus Recast::Detour
          ${DRACO_LIBRARY} ICU::uc ICU::data ZLIB::ZLIB ${CMAKE_DL_LIBS})
if(MINGW)
  target_compile_definitions(sensebench_bench PRIVATE U_STATIC_IMPLEMENTATION)
endif()

# Two of its four libraries are enough.
find_package(Bullet QUIET)
if(BULLET_COLLISION_LIBRARY AND BULLET_MATH_LIBRARY AND BULLET_INCLUDE_DIR)
  target_link_libraries(sensebench_bench PRIVATE ${BULLET_COLLISION_LIBRARY} ${BULLET_MATH_LIBRARY})
  target_include_directories(sensebench_bench SYSTEM PRIVATE ${BULLET_INCLUDE_DIR})
  set_source_files_properties(sensors/bullet.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON
    COMPILE_DEFINITIONS SENSEBENCH_HAS_BULLET)
endif()

# windows.h defines macros such as `near` and `far`.
file(GLOB windows_sources system/windows/*.cpp)
set_source_files_properties(${windows_sources} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

set(fixture_folders conformance scenarios suites)
list(TRANSFORM fixture_folders REPLACE "(.+)" "${PROJECT_SOURCE_DIR}/fixtures/\\1/*.toml" OUTPUT_VARIABLE patterns)
file(GLOB fixture_files CONFIGURE_DEPENDS ${patterns})
add_custom_command(OUTPUT built_in_files.cpp
  COMMAND ${CMAKE_COMMAND} -DOUTPUT=built_in_files.cpp "-DFIXTURES=${PROJECT_SOURCE_DIR}/fixtures"
          "-DFOLDERS=${fixture_folders}" -P "${PROJECT_SOURCE_DIR}/cmake/EmbedFixtures.cmake"
  DEPENDS ${fixture_files} "${PROJECT_SOURCE_DIR}/cmake/EmbedFixtures.cmake" VERBATIM)

add_custom_target(sensebench_generated
  COMMAND ${CMAKE_COMMAND} -DOUTPUT=source_commit.cpp "-DSOURCE=${PROJECT_SOURCE_DIR}"
          -P "${PROJECT_SOURCE_DIR}/cmake/StampCommit.cmake"
  BYPRODUCTS source_commit.cpp DEPENDS built_in_files.cpp VERBATIM)
add_dependencies(sensebench_bench sensebench_generated)
target_sources(sensebench_bench PRIVATE built_in_files.cpp source_commit.cpp)

# The report's one script, with the hash by which the page allows it and no other.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS report/html/replay.js)
file(READ report/html/replay.js replay_script)
string(SHA256 replay_script_hash "${replay_script}")
# MSVC takes 16 kB in one literal, so it is cut at each empty line.
string(REPLACE "\n\n" "\n)script\" R\"script(\n" replay_script "${replay_script}")
file(CONFIGURE OUTPUT replay_script.cpp @ONLY CONTENT [[#include "bench/report/html/replay_script.hpp"

sensebench::page::Script sensebench::page::replay_script() {
  return {R"script(@replay_script@)script", "@replay_script_hash@"};
}
]])
target_sources(sensebench_bench PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/replay_script.cpp")

string(TOUPPER "${CMAKE_BUILD_TYPE}" build_type)
string(STRIP "${CMAKE_CXX_FLAGS} ${CMAKE_CXX_FLAGS_${build_type}}" flags)
if(NOT MSVC)
  string(APPEND flags " -ffp-contract=off")
endif()
if(SENSEBENCH_SANITIZE)
  string(APPEND flags " -fsanitize=address,undefined")
endif()
find_package(hwy CONFIG REQUIRED)
find_package(TBB CONFIG REQUIRED)
set_source_files_properties(results/provenance.cpp PROPERTIES COMPILE_DEFINITIONS
  "SENSEBENCH_VERSION=\"${PROJECT_VERSION}\";SENSEBENCH_FLAGS=R\"flags(${flags})flags\";\
SENSEBENCH_COMPILER=\"${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}\";\
SENSEBENCH_LIBRARIES=\"assimp=${assimp_VERSION},benchmark=${benchmark_VERSION},fmt=${fmt_VERSION},\
highway=${hwy_VERSION},tbb=${TBB_VERSION},tomlplusplus=${tomlplusplus_VERSION}\"")
set_source_files_properties(results/provenance.cpp source_commit.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
