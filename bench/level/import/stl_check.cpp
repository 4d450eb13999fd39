// Assimp reads STL, but it skips what it cannot parse, so a damaged file would lose triangles without an error. This
// checks the syntax and the length first.

#include "bench/level/import/stl_check.hpp"

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>

#include <fmt/format.h>

#include "bench/level/import/raw_level.hpp"
#include "bench/text/text.hpp"
#include "core/base/error.hpp"

namespace sensebench {
namespace {

/// A facet after its first word. "#" is a number, and "?" any word: exporters write normals such as -1.#IND.
constexpr auto kStlFacetWords =
    std::to_array<std::string_view>({"normal", "?", "?", "?", "outer",  "loop", "vertex", "#", "#",       "#",
                                     "vertex", "#", "#", "#", "vertex", "#",    "#",      "#", "endloop", "endfacet"});

class StlTextChecker {
 public:
  explicit StlTextChecker(std::string_view text) : text_(text) {}

  void check() {
    std::string_view word = take_word();
    do {
      if (word != "solid") refuse(word, "solid");
      skip_name();
      for (word = take_word(); word == "facet"; word = take_word()) check_facet();
      if (!word.starts_with("endsolid")) refuse(word, "facet or endsolid");
      skip_name();
      word = take_word();
    } while (!word.empty());
  }

 private:
  void check_facet() {
    for (const std::string_view wanted : kStlFacetWords) {
      const std::string_view word = take_word();
      if (wanted == "#" ? !parse_number(word) : wanted != "?" && word != wanted)
        refuse(word, wanted == "#" ? "a number" : wanted);
    }
  }

  /// It may have several words, and ends with the line or at the first facet.
  void skip_name() {
    const std::string_view line = text_.substr(at_, text_.find_first_of("\r\n", at_) - at_);
    at_ += std::min(line.find(" facet normal "), line.size());
  }

  std::string_view take_word() {
    constexpr std::string_view kGaps{" \t\r\n\f\0\x1A", 7};
    const std::size_t first = std::min(text_.find_first_not_of(kGaps, at_), text_.size());
    at_ = std::min(text_.find_first_of(kGaps, first), text_.size());
    return text_.substr(first, at_ - first);
  }

  [[noreturn]] void refuse(std::string_view word, std::string_view wanted) const {
    const auto line = std::ranges::count(text_.substr(0, at_), '\n') + 1;
    throw Error(fmt::format("it is damaged or cut short (line {} has {} where {} should be); export the level again",
                            line, word.empty() ? "nothing" : "'" + decode_text(word.substr(0, 40)) + "'", wanted));
  }

  std::string_view text_;
  std::size_t at_ = 0;
};

}  // namespace

void require_whole_stl(std::string_view bytes) {
  constexpr std::size_t kHeaderBytes = 84;
  constexpr std::size_t kFacetBytes = 50;
  if (bytes.size() >= kHeaderBytes && has_zero_bytes(bytes.substr(0, 2 * kHeaderBytes))) {
    std::uint32_t facets = 0;
    std::memcpy(&facets, &bytes[kHeaderBytes - sizeof facets], sizeof facets);
    const std::size_t size = kHeaderBytes + facets * kFacetBytes;
    if (bytes.size() != size) {
      throw Error(fmt::format(
          "it is damaged or cut short (it has {} bytes, and its {} triangles take {}); export the level again",
          bytes.size(), facets, size));
    }
    require_level_fits(facets);
  } else {
    StlTextChecker(bytes).check();
  }
}

}  // namespace sensebench
