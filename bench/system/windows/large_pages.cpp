#include "bench/system/large_pages.hpp"

namespace sensebench {

// Windows gives large pages only to an account with the right to lock memory, which a game cannot count on.
void use_large_pages() {}

}  // namespace sensebench
