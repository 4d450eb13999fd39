#pragma once

#include <string>
#include <string_view>

// Names come from users' files, and may be any bytes. Each function keeps them mere text in one kind of output.

#include "bench/system/system.hpp"

namespace sensebench {

/// With U+FFFD for each byte that is not part of a UTF-8 character.
std::string valid_utf8(std::string_view text);

/// For the content or a quoted attribute of XML, SVG or HTML. What XML cannot hold, which is most control characters
/// and anything that is not UTF-8, becomes U+FFFD.
std::string escape_xml(std::string_view text);

/// So that it makes no markup, link or mention. Control characters become spaces.
std::string escape_markdown(std::string_view text);

/// Spells out, as \x1b or \u202e, what a terminal would obey rather than show.
std::string escape_terminal(std::string_view text);

/// One word of a shell's command line, quoted if it must be.
std::string shell_word(std::string_view text, Shell shell = conventions().shell);

}  // namespace sensebench
