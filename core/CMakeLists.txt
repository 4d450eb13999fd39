find_package(embree CONFIG REQUIRED)
find_package(hwy CONFIG REQUIRED)
find_package(TBB CONFIG REQUIRED)
find_package(Recast REQUIRED)

add_library(sensebench_core STATIC)
add_library(sensebench::core ALIAS sensebench_core)
sensebench_target(sensebench_core)
# So that it links into an engine's module. Calls within it stay as direct as in a program.
set_target_properties(sensebench_core PROPERTIES POSITION_INDEPENDENT_CODE ON)
if(NOT WIN32)
  target_compile_options(sensebench_core PRIVATE -fno-semantic-interposition)
endif()
target_include_directories(sensebench_core PUBLIC "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>")
target_link_libraries(sensebench_core PRIVATE embree hwy::hwy TBB::tbb Recast::Recast Recast::Detour)
string(REGEX MATCH "^[0-9]+" embree_major "${embree_VERSION}")
target_compile_definitions(sensebench_core PRIVATE SENSEBENCH_EMBREE_MAJOR=${embree_major})

# The C functions are in the shared library alone.
get_target_property(sources sensebench_core SOURCES)
list(FILTER sources EXCLUDE REGEX "_c\\.cpp$")
set_target_properties(sensebench_core PROPERTIES SOURCES "${sources}")

# Highway includes such a file in itself, once for each instruction set.
file(GLOB_RECURSE simd_sources CONFIGURE_DEPENDS "*_simd.cpp")
set_source_files_properties(${simd_sources} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

# libsensebench.so or sensebench.dll, which exports the C functions and nothing else.
add_library(sensebench_c SHARED senses/senses_c.cpp)
add_library(sensebench::c ALIAS sensebench_c)
sensebench_options(sensebench_c)
set_target_properties(sensebench_c PROPERTIES OUTPUT_NAME sensebench SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR}
  CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON INTERFACE_COMPILE_FEATURES "" INSTALL_RPATH_USE_LINK_PATH ON
  DEFINE_SYMBOL SBS_BUILDING)
if(NOT SENSEBENCH_INSTALL)
  set_target_properties(sensebench_c PROPERTIES EXCLUDE_FROM_ALL ON)
endif()
target_include_directories(sensebench_c PUBLIC "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>")
target_link_libraries(sensebench_c PRIVATE sensebench_core)
if(WIN32)
  # MinGW's names would be libsensebench.dll and libsensebench.dll.a.
  set_target_properties(sensebench_c PROPERTIES PREFIX "" IMPORT_PREFIX "" IMPORT_SUFFIX .lib)
else()
  target_link_options(sensebench_c PRIVATE "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/senses/exports.map")
endif()

add_library(sensebench_plugin INTERFACE)
add_library(sensebench::plugin ALIAS sensebench_plugin)
target_include_directories(sensebench_plugin INTERFACE "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/model>")
