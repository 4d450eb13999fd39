find_package(embree CONFIG REQUIRED)
find_package(hwy CONFIG REQUIRED)
find_package(TBB CONFIG REQUIRED)
find_package(Recast REQUIRED)

add_library(sensebench_core STATIC)
add_library(sensebench::core ALIAS sensebench_core)
sensebench_target(sensebench_core)
target_link_libraries(sensebench_core PRIVATE embree hwy::hwy TBB::tbb Recast::Recast Recast::Detour)
string(REGEX MATCH "^[0-9]+" embree_major "${embree_VERSION}")
target_compile_definitions(sensebench_core PRIVATE SENSEBENCH_EMBREE_MAJOR=${embree_major})

# Highway includes such a file in itself, once for each instruction set.
file(GLOB_RECURSE simd_sources CONFIGURE_DEPENDS "*_simd.cpp")
set_source_files_properties(${simd_sources} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

add_library(sensebench_plugin INTERFACE)
add_library(sensebench::plugin ALIAS sensebench_plugin)
target_include_directories(sensebench_plugin INTERFACE "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/model>")
