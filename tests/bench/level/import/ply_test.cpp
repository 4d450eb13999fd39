#include <fmt/format.h>
#include <gmock/gmock.h>

#include "bench/level/import/formats.hpp"
#include "tests/support/files.hpp"
#include "tests/support/level_measures.hpp"

namespace sensebench {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

std::string ply_with(std::string_view format, std::string_view body, std::size_t faces = 1) {
  return fmt::format(
      "ply\r\nformat {} 1.0\r\ncomment element x\r\nelement vertex 3\r\nproperty short x\r\nproperty uchar red\r\n"
      "property int8 y\r\nproperty float z\r\nelement face {}\r\nproperty list uchar ushort vertex_indices\r\n"
      "end_header\r\n{}",
      format, faces, body);
}

Level from_ply_bytes(std::string_view bytes) { return finish_level(parse_ply(bytes, "a.ply"), {}, "a.ply").level; }

TEST(PlyLevel, TextAndBothByteOrdersAgreeAndEveryTruncationIsAnError) {
  using std::string_view_literals::operator""sv;
  for (const std::string& bytes :
       {ply_with("ascii", "10 9 0 0\n-2 9 0 0\n0 9 -1 2\n3 0 1 2"),
        ply_with("binary_little_endian", "\n\0\t\0\0\0\0\0\xFE\xFF\t\0\0\0\0\0\0\0\t\xFF\0\0\0\x40\3\0\0\1\0\2\0"sv),
        ply_with("binary_big_endian", "\0\n\t\0\0\0\0\0\xFF\xFE\t\0\0\0\0\0\0\0\t\xFF\x40\0\0\0\3\0\0\0\1\0\2"sv)}) {
    EXPECT_THAT(from_ply_bytes(bytes).vertices, ElementsAre(Vec3{10, 0, 0}, Vec3{-2, 0, 0}, Vec3{0, -1, 2}));
    for (std::size_t size = 0; size < bytes.size(); ++size)
      EXPECT_THROW(from_ply_bytes(bytes.substr(0, size)), Error) << size;
  }
}

TEST(PlyLevel, ErrorsNameTheRow) {
  const auto error = [](std::string_view last_rows, std::size_t faces) {
    return test::error_of(
        [&] { from_ply_bytes(ply_with("ascii", fmt::format("0 0 0 0\n1 0 0 0\n{}", last_rows), faces)); });
  };
  EXPECT_THAT(error("0 0 nan 0\n3 0 1 2", 1), HasSubstr("a.ply: vertex 3 of 3: "));
  EXPECT_THAT(error("0 0 1 0\n3 0 1 3", 1), HasSubstr("face 1 of 1: a vertex index is 3"));
  EXPECT_THAT(error("0 0 1 0\n", 0), HasSubstr("only lines and points"));
  EXPECT_THAT(error("0 0 1 0\n", 1'000'000'000), HasSubstr("triangles, the limit"));
}

}  // namespace
}  // namespace sensebench
