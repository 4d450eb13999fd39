// Needs: bench/level/navmesh/navmesh_bytes.cpp core/navmesh/{plan_geometry,query}.cpp

#include "bench/level/navmesh/navmesh_bytes.hpp"
#include "core/base/error.hpp"
#include "tests/fuzz/checks.hpp"

namespace sensebench {

// A cache file without its checksum, which no mutated input would pass.
void fuzz::cache(std::string_view bytes) {
  const std::optional<NavMesh> mesh = unpack_navmesh(bytes);
  if (!mesh) throw Error("damaged");
  require(pack_navmesh(*mesh) == bytes, "a navmesh packs to what it came from");
  walk_navmesh(*mesh);
}

}  // namespace sensebench
