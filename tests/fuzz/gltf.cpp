// Needs: bench/input/{clip,files,level_finish,names,raw_level,text,triangulate}.cpp -licuuc
// Needs: bench/input/{engine_names,group_patterns,level_conventions}.cpp
// Needs: bench/input/gltf/*.cpp -ltinygltf -ldraco

#include "tests/fuzz/checks.hpp"

namespace sensebench {

// With no path, an input cannot name a file to open.
void fuzz::gltf(std::string_view bytes) { check_level(parse_gltf(bytes, "")); }

}  // namespace sensebench
