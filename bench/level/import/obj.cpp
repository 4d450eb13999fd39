// OBJ is parsed by hand because the libraries misread it. tinyobjloader accepts bad indices, reads junk as 0 and
// triangulates concave faces wrongly. Assimp keeps NaN, divides a vertex by its `w` and refuses numbers like `.5`.

#include <algorithm>
#include <array>
#include <charconv>
#include <map>
#include <utility>

#include <fmt/format.h>

#include "bench/level/import/formats.hpp"
#include "bench/text/limits.hpp"
#include "bench/text/names.hpp"
#include "bench/text/text.hpp"
#include "core/base/error.hpp"

namespace sensebench {
namespace {

/// Takes the first word off `rest`. It is empty at the end of the line and at a comment.
std::string_view take_obj_word(std::string_view& rest) {
  const auto blank = [](char letter) { return letter == ' ' || letter == '\t' || letter == '\r'; };
  while (!rest.empty() && blank(rest.front())) rest.remove_prefix(1);
  std::size_t size = 0;
  while (size < rest.size() && !blank(rest[size]) && rest[size] != '#') ++size;
  const std::string_view word = rest.substr(0, size);
  rest.remove_prefix(size);
  return word;
}

/// Calls `visit(keyword, rest)` for each statement, and puts the place before the message of an Error that it throws.
template <typename Visit>
void for_each_obj_statement(std::string_view text, std::string_view name, const Visit& visit) {
  std::size_t lines = 0;
  const auto take_line = [&] {
    const std::string_view line = text.substr(0, text.find('\n'));
    text.remove_prefix(std::min(line.size() + 1, text.size()));
    ++lines;
    return trimmed(line);
  };
  // A comment may well end in a Windows folder.
  const auto continues = [](std::string_view line) { return line.ends_with('\\') && line.find('#') == line.npos; };

  std::string joined;
  while (!text.empty()) {
    std::string_view rest = take_line();
    const std::size_t first_line = lines;
    if (continues(rest)) {
      joined.clear();
      for (; continues(rest); rest = take_line()) joined.append(rest.substr(0, rest.size() - 1)) += ' ';
      rest = joined.append(rest);
    }
    try {
      const std::string_view keyword = take_obj_word(rest);
      visit(keyword, rest);
    } catch (const Error& error) {
      throw Error(fmt::format("{}:{}: {}", name, first_line, error.what()));
    }
  }
}

/// What follows the third number is a weight or a colour.
Vec3d parse_obj_vertex(std::string_view rest) {
  std::array<double, 3> xyz{};
  for (double& coordinate : xyz) {
    const std::string_view word = take_obj_word(rest);
    if (word.empty()) throw Error("a vertex needs three numbers; if the file is cut short, export it again");
    const std::optional<double> number = parse_number(word);
    if (!number) {
      throw Error(fmt::format(
          "'{:.40}' is not a finite number; {}", word,
          word.find(',') == word.npos ? "repair or delete the vertex" : "export with a decimal point, not a comma"));
    }
    coordinate = *number;
  }
  return {xyz[0], xyz[1], xyz[2]};
}

/// A word such as 7, 7/2 or -1//3. A negative index counts back from the `before` vertices above the face.
std::uint32_t parse_obj_corner(std::string_view word, std::size_t before, std::size_t total) {
  std::string_view digits = word.substr(0, word.find('/'));
  if (digits.starts_with('+')) digits.remove_prefix(1);
  std::int64_t index = 0;
  const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), index);
  if (error != std::errc() || end != digits.data() + digits.size()) {
    throw Error(fmt::format("'{:.40}' is not the index of a vertex; repair or delete the face", word));
  }
  const std::int64_t vertex = index < 0 ? static_cast<std::int64_t>(before) + index : index - 1;
  if (vertex < 0 || std::cmp_greater_equal(vertex, total)) {
    throw Error(fmt::format("a face uses vertex {}, but there are {}{}, counted from 1; export the level again", index,
                            index < 0 ? before : total, index < 0 ? " above it" : ""));
  }
  return static_cast<std::uint32_t>(vertex);
}

/// `g a b` puts faces in two groups. But some exporters write one name with spaces, which a word such as "(1)" or "2"
/// gives away.
std::vector<std::string_view> obj_group_names(std::string_view line) {
  std::vector<std::string_view> names;
  std::string_view rest = line;
  for (std::string_view word; !(word = take_obj_word(rest)).empty();) {
    if (word.starts_with('(') || word.find_first_not_of("0123456789-.") == word.npos) return {line};
    names.push_back(word);
  }
  return rest.empty() ? names : std::vector{line};
}

/// The second pass over a file, when all its vertices are known.
class ObjFaceReader {
 public:
  explicit ObjFaceReader(RawLevelBuilder& builder) : builder_(builder) {}

  void read(std::string_view keyword, std::string_view rest) {
    if (keyword == "v") {
      ++vertices_before_;
    } else if (keyword == "f" || keyword == "fo") {
      read_face(rest);
    } else if (keyword == "o" || keyword == "g" || keyword == "usemtl") {
      if (keyword == "o") {
        group_.clear();
        object_has_faces_ = false;
      }
      (keyword == "o" ? object_ : (keyword == "g" ? group_ : material_)) = trimmed(rest);
      renamed_ = true;
    } else if (keyword == "l" || keyword == "p" || keyword == "curv") {
      builder_.skip_lines_and_points(1);
    } else if (keyword == "surf") {
      throw Error("free-form surfaces cannot be read; export the level as polygons");
    }
  }

 private:
  void read_face(std::string_view rest) {
    corners_.clear();
    while (corners_.size() <= kMaxFaceCorners) {
      const std::string_view word = take_obj_word(rest);
      if (word.empty()) break;
      corners_.push_back(parse_obj_corner(word, vertices_before_, builder_.vertex_count()));
    }
    if (corners_.size() < 3) throw Error("a face needs three corners; if the file is cut short, export it again");
    if (std::exchange(renamed_, false)) start_group();
    builder_.face(corners_);
  }

  /// Some tools name things with `o`, some with `g`, and some put groups inside an object. An object that has faces
  /// of its own is no parent: the groups after it are its peers.
  void start_group() {
    if (group_.empty() || group_ == "default") {
      const std::string name = object_.empty() ? "default" : object_;
      object_has_faces_ = true;
      builder_.group(node_named(name, kNoNode), name, material_);
      return;
    }
    NodeId node = object_.empty() || object_has_faces_ || object_ == group_ ? kNoNode : node_named(object_, kNoNode);
    const std::vector<std::string_view> names = obj_group_names(group_);
    // Maya lists a mesh, and then its parents.
    for (std::size_t at = names.size(); at-- > 0;) node = node_named(names[at], node);
    builder_.group(node, group_, material_);
  }

  NodeId node_named(std::string_view name, NodeId parent) {
    const auto [entry, added] = nodes_.try_emplace({parent, std::string(name)});
    if (added) entry->second = builder_.node({.name = std::string(name), .parent = parent});
    return entry->second;
  }

  RawLevelBuilder& builder_;
  std::size_t vertices_before_ = 0;
  std::string object_;
  std::string group_;
  std::string material_;
  bool object_has_faces_ = false;
  bool renamed_ = true;
  std::map<std::pair<NodeId, std::string>, NodeId> nodes_;  ///< By parent and name.
  std::vector<std::uint32_t> corners_;
};

}  // namespace

RawLevel parse_obj(std::string_view text, std::string_view name) {
  RawLevelBuilder builder;
  // Vertices first: a face may use one that comes after it.
  for_each_obj_statement(text, name, [&](std::string_view keyword, std::string_view rest) {
    if (keyword == "v") builder.vertex(parse_obj_vertex(rest));
    if (has_zero_bytes(keyword)) throw Error(fmt::format("this is binary data, not OBJ text; {}", kZeroBytesAdvice));
  });
  ObjFaceReader faces(builder);
  for_each_obj_statement(text, name,
                         [&](std::string_view keyword, std::string_view rest) { faces.read(keyword, rest); });
  return std::move(builder).build();
}

}  // namespace sensebench
