#include "bench/results/tables.hpp"

#include <string>

#include <gmock/gmock.h>

#include "core/base/error.hpp"

namespace sensebench {
namespace {

constexpr const char* kKeyHeadings = "case,level,sense,strategy,schedule,agents,";

template <typename TableRow>
TableRow row_from(const std::string& headings, const std::string& cells, Damage damage = Damage::kReject) {
  const Sheet sheet = Sheet::parse(kKeyHeadings + headings + "\nyard,town,sight,a,every-tick,5," + cells + "\n", "t");
  return read_row<TableRow>(sheet, sheet.lines.at(0), damage);
}

TEST(ResultTables, OneListOfColumnsWritesAndReadsARow) {
  const MismatchRow row{
      {"=yard", "town", "sight", "a", "every-tick", 5},
      "7",
      {.tick = 3, .observer = "o", .target = "t", .verdict = Verdict::kPhantom, .observer_at = Vec3{0.1F, 0, -2}}};
  const std::string csv = TableWriter<MismatchRow>({row}).text();
  EXPECT_EQ(
      csv, std::string(kKeyHeadings) +
               "id,tick,observer,target,verdict,cause,expected,reported,x,y,z,tx,ty,tz,on_line,seen_before,kx,ky,kz\r\n"
               "'=yard,town,sight,a,every-tick,5,7,3,o,t,phantom,no_such_agent,none,none,0.1,0,-2,,,,,,,,\r\n");
  const MismatchRow read = read_tables({{MismatchRow::kFile, csv}}).mismatches.at(0);
  EXPECT_EQ(read.key, row.key);
  EXPECT_EQ(read.mismatch.verdict, Verdict::kPhantom);
  EXPECT_EQ(read.mismatch.observer_at->x, 0.1F);
  EXPECT_FALSE(read.mismatch.target_at.has_value());
}

TEST(ResultTables, OnlyOptionalColumnsMayBeMissingUnlessDefaultsAreKept) {
  EXPECT_FALSE(row_from<CapacityRow>("frame_ms,limited_by", "2,frame_ms").cost.has_value());
  EXPECT_THROW(row_from<CapacityRow>("frame_ms", "2"), Error);
  EXPECT_EQ(row_from<CapacityRow>("frame_ms", "2", Damage::kKeepDefault).frame_ms, 2);
}

TEST(ResultTables, ABadCellIsAnErrorUnlessDefaultsAreKept) {
  EXPECT_THROW(row_from<CauseRow>("verdict,cause,pairs", "missed,no_such_agent,-1"), Error);
  EXPECT_EQ(row_from<CauseRow>("verdict,cause,pairs", "missed,no_such_agent,-1", Damage::kKeepDefault).pairs, 0U);
  EXPECT_THROW(row_from<CauseRow>("verdict,cause,pairs", "missed,bad luck,1", Damage::kKeepDefault), Error);
}

}  // namespace
}  // namespace sensebench
