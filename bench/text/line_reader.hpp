#pragma once

#include <cstddef>
#include <istream>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "bench/text/text.hpp"

namespace sensebench {

/// The lines that decode_text() would give, a block at a time, so that memory does not grow with the file.
class LineReader {
 public:
  /// `name` stands for the stream in messages.
  LineReader(std::unique_ptr<std::istream> stream, std::string name, std::string encoding = {});

  /// The next line without its end; it is valid until the next call. Throws an Error for one past kMaxLineBytes.
  std::optional<std::string_view> next();
  /// Throws an Error if the stream is a pipe.
  void rewind();

  const std::string& name() const { return name_; }
  /// Of the latest line, from 1.
  std::size_t number() const { return number_; }
  /// Whether the file ends in the latest line, with no line end.
  bool unfinished() const { return at_ > text_.size(); }
  /// The lines of the block that is in memory, the latest among them.
  std::string_view block() const { return text_; }

 private:
  bool read_block();

  std::unique_ptr<std::istream> stream_;
  std::string name_;
  std::string encoding_;
  std::optional<TextDecoder> decoder_;  ///< Made for the first block.
  std::string ahead_;                   ///< The start of the line after the block.
  std::string text_;
  std::size_t at_ = 0;
  std::size_t number_ = 0;
};

}  // namespace sensebench
