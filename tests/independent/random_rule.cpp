#include <algorithm>
#include <sstream>
#include <stdexcept>

#include "tests/independent/random_game.hpp"

namespace sensebench::test::random_game {
namespace {

/// So that a scenario states a value exactly.
float to_hundredths(float value) { return std::round(value * 100) / 100; }

GameRule draw_rule(Dice dice, const LevelLimits& limits) {
  const auto draw = [&](float low, float high) { return to_hundredths(dice.between(low, high)); };
  GameRule rule;
  const float keep_factor = dice.chance(0.4F) ? draw(1.1F, 1.4F) : 0;
  rule.range_m = draw(8, std::max(8.0F, limits.longest_range_m / std::max(keep_factor, 1.0F)));
  rule.keep_range_m = to_hundredths(rule.range_m * keep_factor);
  rule.angle_deg = draw(40, 220);
  if (dice.chance(0.4F)) rule.vertical_angle_deg = draw(30, 100);
  rule.bodies_block = dice.chance(0.4F);
  rule.eye_height_m = draw(1.3F, 1.9F);
  rule.aim_height_m = draw(0.5F, 1.7F);
  if (dice.chance(0.6F)) rule.look_interval_s = draw(0.05F, 0.3F);
  if (dice.chance(0.35F)) rule.target_age_s = draw(0.05F, 0.2F);
  rule.hearing = static_cast<HearingModel>(std::min<std::size_t>(dice.below(4), 2));
  rule.muffled_share = draw(0.2F, 0.7F);
  rule.one_wall_only = dice.chance(0.5F);
  if (dice.chance(0.5F)) rule.acuity = draw(0.5F, 2);
  rule.alert_range_m = draw(0.3F * rule.range_m, 0.7F * rule.range_m);
  rule.alert_share = draw(0.3F, 0.7F);
  if (dice.chance(0.5F) && !limits.screens.empty())
    rule.sees_through = limits.screens[dice.below(limits.screens.size())];
  return rule;
}

/// States every key, since a kind inherits those that it leaves out.
void write_tables(std::ostream& out, const GameRule& rule, const std::string& prefix) {
  const auto zone = [&](float range_m, float keep_range_m, const char* grade) {
    out << "  { range = " << range_m << ", angle = " << rule.angle_deg;
    if (rule.vertical_angle_deg > 0) out << ", vertical_angle = " << rule.vertical_angle_deg;
    if (keep_range_m > 0) out << ", keep_range = " << keep_range_m;
    out << ", grade = \"" << grade << "\" },\n";
  };
  out << "\n[" << prefix << "sight]\neye_height = " << rule.eye_height_m << "\naim_points = [[0, " << rule.aim_height_m
      << ", 0]]\nbodies = [" << (rule.bodies_block ? R"("guard", "player")" : "") << "]\nzones = [\n";
  if (rule.graded) zone(rule.alert_range_m, 0, "alert");
  zone(rule.range_m, rule.keep_range_m, rule.graded ? "suspicious" : "alert");
  out << "]\n\n[" << prefix << "hearing]\nround_corners = false\nacuity = " << rule.acuity << "\nthrough_walls = ";
  if (rule.hearing == HearingModel::kMuffled) {
    out << rule.muffled_share << (rule.one_wall_only ? "\nmax_walls = 1\n" : "\n");
  } else {
    out << (rule.hearing == HearingModel::kRadius ? "1\n" : "0\n");
  }
  if (rule.graded) out << "alert_share = " << rule.alert_share << '\n';
}

float oldest_answer_s(const GameRule& rule) {
  constexpr float kLongestFrameS = 0.05F;
  const float age_s = rule.look_interval_s + rule.target_age_s;
  return age_s > 0 ? age_s + kLongestFrameS : 0;
}

}  // namespace

GameRule random_rule(std::uint32_t seed, const LevelLimits& limits) { return draw_rule(Dice(seed, 3), limits); }

GameRule random_second_rule(const GameRule& first, std::uint32_t seed, const LevelLimits& limits) {
  GameRule rule = draw_rule(Dice(seed, 4), limits);
  rule.sees_through = first.sees_through;
  rule.graded = first.graded;
  return rule;
}

std::string scenario_of(const GameRule& rule, const std::optional<GameRule>& second_rule) {
  if (second_rule && second_rule->sees_through != rule.sees_through)
    throw std::invalid_argument("both kinds must see through the same group");
  std::ostringstream out;
  if (!rule.sees_through.empty()) out << "glass = [\"" << rule.sees_through << "\"]\n";
  out << "trace.lag = " << std::max(oldest_answer_s(rule), oldest_answer_s(second_rule.value_or(rule))) << '\n';
  if (!second_rule) {
    write_tables(out, rule, "");
    return out.str();
  }
  // A kind cannot take back `max_walls`, so neither rule is the scenario's own. Players have the guards' eyes.
  out << "\n[sight]\neye_height = " << rule.eye_height_m << '\n';
  write_tables(out, rule, "kinds.guard.");
  out << "\n[kinds.sentry]\nlayer = \"guard\"\n";
  write_tables(out, *second_rule, "kinds.sentry.");
  return out.str();
}

}  // namespace sensebench::test::random_game
