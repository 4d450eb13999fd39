#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

// The syntax of FBX, text or binary: a tree of records, each with a name and a list of values.

namespace sensebench::fbx {

/// Throws the Error for a file that breaks the format. Like all Errors here, it lacks the file's name.
[[noreturn]] void refuse_damaged(std::string_view fault);

/// It points into the file's bytes. Asking for a value that is not there, or is of another type, is an Error.
struct Record {
  struct Value {
    char type = 0;  ///< The binary format's code, or 0 for a word of the text format.
    std::string_view bytes;
  };

  std::string_view name;
  std::vector<Value> values;
  std::vector<Record> children;

  /// The first of that name, or else an empty record.
  const Record& child(std::string_view child_name) const;

  std::string_view text(std::size_t index) const;
  double number(std::size_t index) const;
  std::int64_t id(std::size_t index) const;
  /// The array that the record holds, which is checked against its declared length. An empty record has none.
  std::vector<double> numbers() const;
};

/// The record whose children are the file's sections.
Record parse_records(std::string_view bytes);

}  // namespace sensebench::fbx
