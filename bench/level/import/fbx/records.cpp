// Assimp reads an FBX file's meshes, but it drops visibility and LOD groups, ignores InheritType, and skips a damaged
// mesh without an error. So the records are also parsed here, for models.cpp to supply those.

#include "bench/level/import/fbx/records.hpp"

#include <algorithm>
#include <charconv>
#include <optional>
#include <string>

#include <fmt/format.h>
#include <zlib.h>

#include "bench/text/limits.hpp"
#include "bench/text/raw_bytes.hpp"
#include "bench/text/text.hpp"
#include "core/base/error.hpp"

namespace sensebench::fbx {
namespace {

constexpr std::string_view kBlanks = " \t\r\n,";

std::string_view take_bytes(std::string_view& bytes, std::size_t size) {
  if (size > bytes.size()) refuse_damaged("a record runs past its end");
  const std::string_view taken = bytes.substr(0, size);
  bytes.remove_prefix(size);
  return taken;
}

template <typename T>
T take(std::string_view& bytes) {
  T value{};
  if (!take_raw(bytes, value)) refuse_damaged("a record runs past its end");
  return value;
}

double take_number(std::string_view& bytes, char type) {
  switch (type) {
    case 'B':
    case 'C': return take<std::uint8_t>(bytes);
    case 'Y': return take<std::int16_t>(bytes);
    case 'I': return take<std::int32_t>(bytes);
    case 'L': return static_cast<double>(take<std::int64_t>(bytes));
    case 'F': return widen(take<float>(bytes));
    case 'D': return take<double>(bytes);
    default: refuse_damaged("a value is of the wrong type");
  }
}

double number_of_word(std::string_view word) {
  const std::optional<double> number = parse_number(word);
  if (!number) refuse_damaged(fmt::format("'{}' is not a number", decode_text(word.substr(0, 40))));
  return *number;
}

void require_shallow(int depth) {
  if (depth > kMaxLevelNesting) refuse_damaged(fmt::format("its records nest more than {} deep", kMaxLevelNesting));
}

class BinaryParser {
 public:
  explicit BinaryParser(std::string_view file) : file_(file) {}

  Record parse() {
    constexpr std::size_t kMagicBytes = 23;
    std::string_view rest = file_;
    take_bytes(rest, kMagicBytes);
    wide_ = take<std::uint32_t>(rest) >= 7500;
    Record root;
    while (take_record(rest, root, 0)) continue;
    return root;
  }

 private:
  std::size_t take_size(std::string_view& rest) const {
    return wide_ ? take<std::uint64_t>(rest) : take<std::uint32_t>(rest);
  }

  /// False at the null record that ends a list.
  bool take_record(std::string_view& rest, Record& parent, int depth) const {
    require_shallow(depth);
    const std::size_t end = take_size(rest);
    const std::size_t count = take_size(rest);
    const std::size_t value_bytes = take_size(rest);
    const std::string_view name = take_bytes(rest, take<std::uint8_t>(rest));
    if (end == 0) return false;
    std::string_view body = take_bytes(rest, end - static_cast<std::size_t>(rest.data() - file_.data()));
    Record& record = parent.children.emplace_back(Record{.name = name});
    std::string_view values = take_bytes(body, value_bytes);
    while (record.values.size() < count) record.values.push_back(take_value(values));
    while (!body.empty() && take_record(body, record, depth + 1)) continue;
    if (!body.empty()) refuse_damaged("a record ends early");
    return true;
  }

  static Record::Value take_value(std::string_view& rest) {
    const char type = take<char>(rest);
    if (type == 'S' || type == 'R') return {type, take_bytes(rest, take<std::uint32_t>(rest))};
    const std::string_view start = rest;
    if (std::string_view("bcdfil").find(type) == std::string_view::npos) {
      take_number(rest, type);
    } else {
      take_bytes(rest, 8);  // An array's length and encoding.
      take_bytes(rest, take<std::uint32_t>(rest));
    }
    return {type, start.substr(0, start.size() - rest.size())};
  }

  std::string_view file_;
  bool wide_ = false;
};

class TextParser {
 public:
  explicit TextParser(std::string_view file) : rest_(file) {}

  void take_children(Record& parent, int depth) {
    require_shallow(depth);
    while (skip_blanks()) {
      if (skip('}')) {
        if (depth == 0) refuse_damaged("a brace closes nothing");
        return;
      }
      if (skip('{')) {
        take_children(parent.children.empty() ? parent.children.emplace_back() : parent.children.back(), depth + 1);
      } else if (skip('"')) {
        latest(parent).values.push_back({'S', take_bytes(rest_, rest_.find('"'))});
        skip('"');
      } else {
        take_word(parent);
      }
    }
    if (depth > 0) refuse_damaged("a brace is never closed");
  }

 private:
  static Record& latest(Record& parent) {
    if (parent.children.empty()) refuse_damaged("it has a value where a name should be");
    return parent.children.back();
  }

  void take_word(Record& parent) {
    const std::string_view word = take_up_to(" \t\r\n,;:{}\"");
    skip_blanks();
    if (!skip(':')) {
      latest(parent).values.push_back({0, word});
      return;
    }
    parent.children.push_back({.name = word});
    if (word == "a")
      latest(parent).values.push_back({0, take_up_to("}")});  // An array, which is parsed only on demand.
  }

  std::string_view take_up_to(std::string_view ends) {
    return take_bytes(rest_, std::min(rest_.find_first_of(ends), rest_.size()));
  }

  bool skip(char letter) {
    if (!rest_.starts_with(letter)) return false;
    rest_.remove_prefix(1);
    return true;
  }

  /// Skips comments too. False at the end of the file.
  bool skip_blanks() {
    while (true) {
      rest_.remove_prefix(std::min(rest_.find_first_not_of(kBlanks), rest_.size()));
      if (!skip(';')) return !rest_.empty();
      take_up_to("\r\n");
    }
  }

  std::string_view rest_;
};

std::vector<double> binary_array(const Record::Value& value) {
  if (std::string_view("dfil").find(value.type) == std::string_view::npos) refuse_damaged("an array is missing");
  std::string_view bytes = value.bytes;
  const std::size_t count = take<std::uint32_t>(bytes);
  const bool deflated = take<std::uint32_t>(bytes) != 0;
  take<std::uint32_t>(bytes);
  const std::size_t size = count * (value.type == 'd' || value.type == 'l' ? 8 : 4);
  std::string inflated;
  if (deflated && size > 0) {
    constexpr std::size_t kBestDeflateRatio = 1032;
    inflated.resize(std::min({size, bytes.size() * kBestDeflateRatio, kMaxLevelFileBytes}));
    auto made = static_cast<uLongf>(inflated.size());
    if (uncompress(reinterpret_cast<Bytef*>(inflated.data()), &made, reinterpret_cast<const Bytef*>(bytes.data()),
                   static_cast<uLong>(bytes.size())) != Z_OK)
      refuse_damaged("an array does not decompress");
    bytes = std::string_view(inflated).substr(0, made);
  }
  if (size > 0 && bytes.size() != size) refuse_damaged("an array is not of its declared length");
  std::vector<double> numbers(count);
  for (double& number : numbers) number = take_number(bytes, static_cast<char>(value.type - 'a' + 'A'));
  return numbers;
}

const Record::Value& value_at(const Record& record, std::size_t index) {
  if (index >= record.values.size())
    refuse_damaged(fmt::format("a record '{}' lacks a value", decode_text(record.name.substr(0, 40))));
  return record.values[index];
}

}  // namespace

void refuse_damaged(std::string_view fault) {
  throw Error(fmt::format("it is damaged or cut short ({}); export the level again, best as glTF or OBJ", fault));
}

const Record& Record::child(std::string_view child_name) const {
  static const Record none;
  const auto found = std::ranges::find(children, child_name, &Record::name);
  return found == children.end() ? none : *found;
}

std::string_view Record::text(std::size_t index) const { return value_at(*this, index).bytes; }

double Record::number(std::size_t index) const {
  Value value = value_at(*this, index);
  return value.type == 0 ? number_of_word(value.bytes) : take_number(value.bytes, value.type);
}

std::int64_t Record::id(std::size_t index) const {
  Value value = value_at(*this, index);
  if (value.type == 'L') return take<std::int64_t>(value.bytes);
  const char* end = value.bytes.data() + value.bytes.size();
  std::int64_t signed_id = 0;
  std::uint64_t unsigned_id = 0;
  const auto spells = [&](auto& id) {
    const auto [stop, error] = std::from_chars(end - value.bytes.size(), end, id);
    return value.type == 0 && stop == end && error == std::errc();
  };
  if (spells(signed_id)) return signed_id;
  if (!spells(unsigned_id)) refuse_damaged("an object's id is not a whole number");
  return static_cast<std::int64_t>(unsigned_id);
}

std::vector<double> Record::numbers() const {
  if (values.empty()) return {};
  if (values.front().type != 0) return binary_array(values.front());
  // In text: *3 { a: 1,2,3 }
  std::vector<double> found;
  const std::string_view list = child("a").values.empty() ? "" : child("a").text(0);
  for (std::size_t at = list.find_first_not_of(kBlanks); at != list.npos; at = list.find_first_not_of(kBlanks, at)) {
    const std::size_t end = list.find_first_of(kBlanks, at);
    found.push_back(number_of_word(list.substr(at, end - at)));
    at = end;
  }
  if (text(0) != fmt::format("*{}", found.size())) refuse_damaged("an array is not of its declared length");
  return found;
}

Record parse_records(std::string_view bytes) {
  if (bytes.starts_with("Kaydara FBX Binary")) return BinaryParser(bytes).parse();
  Record root;
  TextParser(bytes).take_children(root, 0);
  return root;
}

}  // namespace sensebench::fbx
