// Needs: bench/level/import/{clip,conventions,engine_names,finish,group_patterns,raw_level,triangulate}.cpp
// Needs: bench/text/{files,names,text}.cpp core/base/words.cpp -licuuc
// Needs: bench/level/import/obj.cpp

#include "tests/fuzz/checks.hpp"

namespace sensebench {

void fuzz::obj(std::string_view bytes) { check_level(parse_obj(bytes, "a.obj")); }

}  // namespace sensebench
