#include "bench/storage/result_folder.hpp"

#include <gmock/gmock.h>

#include "tests/support/files.hpp"

namespace sensebench {
namespace {

class ResultSets : public testing::Test {
 protected:
  using Files = std::map<std::string, std::string>;

  ResultFolder set_of(const Files& files) const {
    ResultFolder results(folder_.path());
    for (const auto& [name, bytes] : files) results.add(name, bytes);
    return results;
  }
  /// All but the hidden list.
  Files found() const {
    Files files;
    for (const auto& entry : std::filesystem::directory_iterator(folder_.path())) {
      files[entry.path().filename().string()] = read_file(entry.path());
    }
    files.erase(".sensebench");
    return files;
  }
  test::TempFolder folder_;
};

TEST_F(ResultSets, ANewSetRemovesOnlyWhatTheLastOneWroteAndNobodyEdited) {
  set_of({{"a.csv", "1"}, {"old.csv", "1"}, {"edited.csv", "1"}}).replace_all();
  folder_.write("edited.csv", "mine");
  folder_.write("notes.csv", "mine");
  set_of({{"a.csv", "2"}}).replace_all();
  EXPECT_EQ(found(), (Files{{"a.csv", "2"}, {"edited.csv", "mine"}, {"notes.csv", "mine"}}));
}

TEST_F(ResultSets, AddedFilesJoinTheSet) {
  set_of({{"a.csv", "1"}}).replace_all();
  set_of({{"b.html", "1"}}).add_to_existing();
  EXPECT_EQ(found(), (Files{{"a.csv", "1"}, {"b.html", "1"}}));
  set_of({{"a.csv", "2"}}).replace_all();
  EXPECT_EQ(found(), (Files{{"a.csv", "2"}}));
}

TEST_F(ResultSets, AStrangersFileInTheWayStopsTheWholeSet) {
  set_of({{"a.csv", "1"}}).replace_all();
  folder_.write("b.csv", "mine");
  EXPECT_THAT(test::error_of([&] { set_of({{"a.csv", "2"}, {"b.csv", "2"}}).replace_all(); }),
              testing::HasSubstr("b.csv is in the way"));
  EXPECT_EQ(found(), (Files{{"a.csv", "1"}, {"b.csv", "mine"}}));
}

TEST_F(ResultSets, AFolderThatCannotBeIsRefusedBeforeTheWork) {
  const std::filesystem::path file = folder_.write("file", "mine");
  EXPECT_THAT(test::error_of([&] { return ResultFolder(file / "out"); }), testing::HasSubstr("is a file"));
  const ResultFolder unwritten(folder_ / "new/out");
  EXPECT_EQ(found(), (Files{{"file", "mine"}}));
}

}  // namespace
}  // namespace sensebench
