#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "bench/results/results.hpp"
#include "bench/storage/result_folder.hpp"

// The CSV files of a result folder, read back.

namespace sensebench::page {

struct Record {
  RowKey key;
  std::map<std::string, std::string, std::less<>> cells;

  /// Empty, or none, if the value or the whole column is missing.
  std::string text(std::string_view column) const;
  std::optional<double> number(std::string_view column) const;
  /// 0 if it is missing.
  std::uint64_t count(std::string_view column) const;
};

/// Some of the rows of every table.
class Tables {
 public:
  explicit Tables(const FileSet& files);

  /// `table` is a file's name without its ending.
  std::vector<const Record*> rows(std::string_view table) const;
  /// The first row with this key, or null.
  const Record* find(std::string_view table, const RowKey& key) const;

  Tables of_sense(std::string_view sense) const;
  Tables of_row(const RowKey& key) const;
  /// In the order of the files.
  std::vector<Tables> by_case() const;
  /// The largest crowd first.
  std::vector<Tables> by_crowd() const;
  /// Of the first row; there must be one.
  const RowKey& key() const { return rows_.front().record->key; }

 private:
  struct Entry {
    std::string_view table;
    std::shared_ptr<const Record> record;
  };

  Tables() = default;
  Tables where(const std::function<bool(const RowKey&)>& wanted) const;

  std::vector<Entry> rows_;
};

}  // namespace sensebench::page
