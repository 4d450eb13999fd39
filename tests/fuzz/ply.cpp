// Needs: bench/level/import/{clip,conventions,engine_names,finish,group_patterns,raw_level,triangulate}.cpp
// Needs: bench/text/{files,names,text}.cpp core/base/words.cpp -licuuc
// Needs: bench/level/import/ply.cpp

#include "tests/fuzz/checks.hpp"

namespace sensebench {

void fuzz::ply(std::string_view bytes) { check_level(parse_ply(bytes, "a.ply")); }

}  // namespace sensebench
