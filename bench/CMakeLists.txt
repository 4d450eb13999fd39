find_package(assimp CONFIG REQUIRED)
find_package(benchmark CONFIG REQUIRED)
find_package(fmt CONFIG REQUIRED)
find_package(nlohmann_json CONFIG REQUIRED)
find_package(tomlplusplus CONFIG REQUIRED)
find_package(Recast REQUIRED)
find_library(DRACO_LIBRARY draco REQUIRED)
find_library(TINYGLTF_LIBRARY tinygltf REQUIRED)

add_library(sensebench_bench STATIC)
sensebench_target(sensebench_bench)
# tinygltf must come before Draco, which Assimp brings in too: Draco exports the symbols of another version of it.
target_link_libraries(sensebench_bench
  PUBLIC sensebench::core fmt::fmt nlohmann_json::nlohmann_json
  PRIVATE ${TINYGLTF_LIBRARY} assimp::assimp benchmark::benchmark tomlplusplus::tomlplusplus Recast::Detour ${DRACO_LIBRARY})
