#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "bench/fit/parameters.hpp"

namespace sensebench::fit {

/// One thing that a hypothesis says of a sensor, in words.
struct Trait {
  std::string name;    ///< "angle".
  std::string value;   ///< "76°".
  std::string clause;  ///< "the angle is 76°".
  std::optional<Parameter> parameter = {};
  std::optional<double> number = {};
  bool is_plain = false;          ///< It is as in the simplest rule.
  std::string_view part_of = {};  ///< For a trait of one zone or aim point, the name of the trait that counts those.
  std::string bug = {};           ///< If it looks like one, what to check.
};

/// In the order in which they are shown.
std::vector<Trait> traits_of(const Hypothesis& guess, const Scope& scope);

/// The number of things that must be said to state a hypothesis.
int complexity_of(const Hypothesis& guess, const Scope& scope);

/// A trait of one hypothesis, and the trait of that name in another, if that has one.
struct Difference {
  Trait found;
  std::optional<Trait> meant;
};
std::vector<Difference> differences(const Hypothesis& found, const Hypothesis& meant, const Scope& scope);

/// "76°".
std::string with_unit(double value, Quantity quantity);
/// "74° to 78°", or "at least 20 m".
std::string in_words(Interval interval, Quantity quantity);

}  // namespace sensebench::fit
