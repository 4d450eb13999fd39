#include "bench/text/line_reader.hpp"

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <istream>
#include <utility>

#include <fmt/format.h>

#include "bench/text/limits.hpp"
#include "core/base/error.hpp"

namespace sensebench {

LineReader::LineReader(std::unique_ptr<std::istream> stream, std::string name, std::string encoding)
    : stream_(std::move(stream)), name_(std::move(name)), encoding_(std::move(encoding)) {}
std::optional<std::string_view> LineReader::next() {
  if (at_ >= text_.size() && !read_block()) return std::nullopt;
  const std::size_t start = at_;
  const std::size_t end = std::min(text_.find('\n', start), text_.size());
  at_ = end + 1;
  ++number_;
  return std::string_view(text_).substr(start, end - start);
}

void LineReader::rewind() {
  stream_->clear();
  if (!stream_->seekg(0)) throw Error(fmt::format("{} cannot be read twice; save it as a file first", name_));
  decoder_.reset();
  ahead_.clear();
  text_.clear();
  at_ = 0;
  number_ = 0;
}

bool LineReader::read_block() {
  constexpr std::size_t kBlockBytes = 1U << 17U;
  std::size_t whole = 0;
  while (whole == 0 && !stream_->eof()) {
    if (ahead_.size() > kMaxLineBytes) {
      throw Error(fmt::format("{}:{}: the line is over {} MB long; check that the file is text, with a row a line",
                              name_, number_ + 1, kMaxLineBytes / 1'000'000));
    }
    std::string bytes(kBlockBytes, '\0');
    stream_->read(bytes.data(), kBlockBytes);
    if (!stream_->good() && !stream_->eof())
      throw Error(fmt::format("cannot read {}: {}", name_, std::strerror(errno)));
    bytes.resize(static_cast<std::size_t>(stream_->gcount()));
    if (!decoder_) decoder_.emplace(bytes, encoding_);
    ahead_ += decoder_->decode(bytes, stream_->eof());
    whole = ahead_.rfind('\n') + 1;
  }
  if (stream_->eof()) whole = ahead_.size();
  std::string text = ahead_.substr(0, whole);
  ahead_.erase(0, whole);
  // A crash can leave zeros where the last writes should be, and some Windows tools end a file with Ctrl-Z.
  if (stream_->eof()) text.erase(text.find_last_not_of(std::string_view("\0\x1A", 2)) + 1);
  if (text.empty()) return false;
  text_ = std::move(text);
  at_ = 0;
  return true;
}

}  // namespace sensebench
