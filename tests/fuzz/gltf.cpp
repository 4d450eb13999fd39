// Needs: bench/level/import/{clip,conventions,engine_names,finish,group_patterns,raw_level,triangulate}.cpp
// Needs: bench/text/{files,names,text}.cpp core/base/words.cpp -licuuc
// Needs: bench/level/import/gltf/*.cpp -ldraco

#include "tests/fuzz/checks.hpp"

namespace sensebench {

// With no path, an input cannot name a file to open.
void fuzz::gltf(std::string_view bytes) { check_level(parse_gltf(bytes, "")); }

}  // namespace sensebench
