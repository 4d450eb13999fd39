// Needs: bench/text/{files,line_reader,names,text}.cpp -licuuc

#include "bench/text/text.hpp"

#include <cmath>
#include <memory>
#include <sstream>
#include <string>

#include "bench/text/line_reader.hpp"
#include "tests/fuzz/targets.hpp"

namespace sensebench {

void fuzz::text(std::string_view bytes) {
  const std::string decoded = decode_text(bytes);
  require(decoded.find('\r') == std::string::npos, "lines end in LF");
  require(decode_text("x" + decoded) == "x" + decoded, "the text is UTF-8");

  LineReader lines(std::make_unique<std::istringstream>(std::string(bytes)), "a.txt");
  std::string joined;
  while (const std::optional<std::string_view> line = lines.next()) {
    require(std::isfinite(parse_number(*line).value_or(0)), "a number is finite");
    joined.append(*line).append(lines.unfinished() ? "" : "\n");
  }
  const std::size_t before_padding = decoded.find_last_not_of(std::string_view("\0\x1A", 2)) + 1;
  require(joined == decoded.substr(0, before_padding), "the lines make up the text");
}

}  // namespace sensebench
