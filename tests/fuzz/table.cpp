// Needs: bench/text/{files,line_reader,names,numbers,table_cells,table_reader,text}.cpp -licuuc

#include <cmath>
#include <string>

#include "bench/text/table_reader.hpp"
#include "tests/fuzz/targets.hpp"

namespace sensebench {

void fuzz::table(std::string_view bytes) {
  TableReader reader = TableReader::of_bytes(std::string(bytes), "a.csv", {"x", "y"});
  const auto read_all = [&] {
    std::string cells;
    while (reader.next()) {
      require(std::isfinite(reader.number(reader.column("x"))), "a number is finite");
      if (reader.filled(reader.find("y"))) reader.number(reader.column("y"));
      for (TableReader::Column column = 0; column < reader.columns().size(); ++column)
        cells.append(reader.text(column)).append(reader.cut_short() ? "?" : ",");
    }
    return cells;
  };
  const std::string first_pass = read_all();
  reader.rewind();
  require(read_all() == first_pass, "a second pass gives the same cells");
}

}  // namespace sensebench
