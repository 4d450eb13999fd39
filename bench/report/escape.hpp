#pragma once

#include <string>
#include <string_view>

namespace sensebench {

/// Any bytes, made safe for the content or a quoted attribute of XML, SVG or HTML. What XML cannot hold, which is most
/// control characters and anything that is not UTF-8, becomes U+FFFD.
std::string escape_xml(std::string_view text);

/// One word of a shell's command line, quoted if it must be.
std::string shell_word(std::string_view text);

}  // namespace sensebench
