#include "bench/jobs/validation.hpp"

#include <algorithm>
#include <map>
#include <memory>
#include <set>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "bench/jobs/comparison.hpp"
#include "bench/level/level_loader.hpp"
#include "bench/sensors/outdated_plugin.hpp"
#include "bench/text/names.hpp"

namespace sensebench {
namespace {

/// An expectation, for one of the pairs that its patterns fit.
struct ExpectedPair {
  const Expectation* expectation;
  AgentId observer;
  AgentId target;
};

/// The ids whose names fit. An agent need be there on one tick only, so that a case can expect it to be gone.
std::vector<AgentId> ids_that_fit(const std::map<AgentId, std::string>& agents, const std::string& pattern,
                                  std::string_view role, const std::string& origin) {
  std::vector<AgentId> ids;
  std::vector<std::string> names;
  for (const auto& [id, name] : agents) {
    names.push_back(name);
    if (matches(pattern, name)) ids.push_back(id);
  }
  if (names.empty()) throw Error(fmt::format("{0}: there is no {1}; place one with role = \"{1}\"", origin, role));
  if (ids.empty()) throw Error(fmt::format("{}: '{}' fits no {}; {}", origin, pattern, role, suggest(pattern, names)));
  return ids;
}

std::vector<ExpectedPair> expected_pairs(const ConformanceCase& test, FrameSource& frames) {
  std::map<AgentId, std::string> observers;
  std::map<AgentId, std::string> targets;
  for (std::uint32_t tick = 0; tick < frames.ticks(); ++tick) {
    const Frame& frame = frames.at(tick);
    for (const Agent& agent : frame.observers) observers[agent.id] = frames.name_of(agent.id);
    for (const Agent& agent : frame.targets) targets[agent.id] = frames.name_of(agent.id);
    for (const Agent& agent : frame.emitters) targets[agent.id] = frames.name_of(agent.id);
  }
  std::vector<ExpectedPair> pairs;
  for (const Expectation& expectation : test.expectations) {
    const std::vector<AgentId> whom = ids_that_fit(targets, expectation.target, "target", expectation.origin);
    for (const AgentId observer : ids_that_fit(observers, expectation.observer, "observer", expectation.origin)) {
      for (const AgentId target : whom) pairs.push_back({&expectation, observer, target});
    }
  }
  return pairs;
}

bool applies(const Expectation& expectation, Sense sense, std::uint32_t tick) {
  return expectation.sense == sense && tick >= expectation.first_tick && tick <= expectation.last_tick;
}

/// A sensor tells grades and no distances. So a distance is tried with a sound whose range just covers it, which must
/// be heard, and with one that falls just short.
struct TestSound {
  const ExpectedPair* pair;
  double range_m;
  bool heard;
};

std::vector<TestSound> test_sounds_for(std::span<const ExpectedPair> pairs) {
  constexpr double kMarginM = 0.01;
  std::vector<TestSound> test_sounds;
  for (const ExpectedPair& pair : pairs) {
    if (!pair.expectation->distance_m) continue;
    const auto [low, high] = *pair.expectation->distance_m;
    test_sounds.push_back({&pair, high + kMarginM, true});
    if (low > kMarginM) test_sounds.push_back({&pair, low - kMarginM, false});
  }
  return test_sounds;
}

Frame with_only_sound(Frame frame, const TestSound& test_sound) {
  frame.sounds.clear();
  for (std::uint32_t index = 0; index < frame.targets.size(); ++index) {
    if (frame.targets[index].id == test_sound.pair->target) frame.sounds.push_back({index, narrow(test_sound.range_m)});
  }
  for (const Agent& emitter : std::exchange(frame.emitters, {})) {
    if (emitter.id == test_sound.pair->target) frame.emit(emitter, narrow(test_sound.range_m));
  }
  return frame;
}

/// A case set up in one place, for one sensor after another.
class CaseRunner {
 public:
  /// `where` ends each complaint.
  CaseRunner(const ConformanceCase& test, Scenario scenario, bool with_hearing, std::string where, Monitor& monitor)
      : test_(test),
        scenario_(std::move(scenario)),
        where_(std::move(where)),
        scene_(load_scene(scenario_, scenario_.agents.front(), with_hearing, monitor)),
        pairs_(expected_pairs(test, *scene_.frames)) {}

  void run(const SensorSpec& sensor, Trial& trial) {
    play(sensor, nullptr, trial);
    if (sensor.sense != Sense::kHearing) return;
    for (const TestSound& test_sound : test_sounds_for(pairs_)) play(sensor, &test_sound, trial);
  }

 private:
  /// One pass of a fresh strategy: over the case as it is written, or with one test sound.
  void play(const SensorSpec& sensor, const TestSound* test_sound, Trial& trial) {
    LiveSensor live(sensor.on_every_tick(), *scene_.world, workers_, scene_.frames->pace());
    for (std::uint32_t tick = 0; tick < scene_.frames->ticks(); ++tick) {
      frame_ = test_sound != nullptr ? with_only_sound(scene_.frames->at(tick), *test_sound) : scene_.frames->at(tick);
      trial.key.agents = std::max(trial.key.agents, static_cast<std::uint32_t>(frame_.observers.size()));
      looks_ = live.answer(frame_);
      excused_ = live.cost().work.overflows > 0 && test_.overflow_passes;
      std::ranges::sort(looks_.percepts);
      if (test_sound == nullptr) {
        for (const ExpectedPair& pair : pairs_) {
          if (pair.expectation->grade && applies(*pair.expectation, sensor.sense, tick)) check_grade(pair, trial);
        }
      } else if (applies(*test_sound->pair->expectation, sensor.sense, tick)) {
        check_range(*test_sound, trial);
      }
      check_form(sensor.sense, trial);
    }
  }

  Grade grade_given(const ExpectedPair& pair) const {
    return find_grade(looks_.percepts, pair.observer, pair.target).value_or(Grade::kNone);
  }

  void complain(Trial& trial, AgentId observer, AgentId target, const std::string& what) const {
    if (trial.wrong++ > 0) return;
    trial.detail = fmt::format("{} of {} by {} on tick {}{}: {}", trial.key.sense, scene_.frames->name_of(target),
                               scene_.frames->name_of(observer), frame_.tick, where_, what);
  }

  void check_grade(const ExpectedPair& pair, Trial& trial) const {
    ++trial.checks;
    const Grade expected = *pair.expectation->grade;
    const Grade got = grade_given(pair);
    if (got < expected && excused_) {
      trial.standing = Standing::kOverflow;
    } else if (got != expected) {
      complain(trial, pair.observer, pair.target, fmt::format("expected {}, got {}", name_of(expected), name_of(got)));
    }
  }

  void check_range(const TestSound& test_sound, Trial& trial) const {
    ++trial.checks;
    const ExpectedPair& pair = *test_sound.pair;
    if ((grade_given(pair) != Grade::kNone) == test_sound.heard) return;
    if (test_sound.heard && excused_) {
      trial.standing = Standing::kOverflow;
      return;
    }
    const auto [low, high] = *pair.expectation->distance_m;
    complain(trial, pair.observer, pair.target,
             fmt::format("the way is {} m long, and a sound with a range of {:.6g} m is {}",
                         low == high ? fmt::format("{}", low) : fmt::format("{} to {}", low, high), test_sound.range_m,
                         test_sound.heard ? "not heard" : "heard"));
  }

  /// What holds in every case, whatever it expects.
  void check_form(Sense sense, Trial& trial) {
    observers_.update(frame_.observers, frame_.id_limit);
    targets_.update(frame_, sense);
    const std::vector<Percept>& percepts = looks_.percepts;
    for (std::size_t i = 0; i < percepts.size(); ++i) {
      const auto [observer, target, grade] = percepts[i];
      if (observers_.find(observer) == nullptr || targets_.find(target) == nullptr) {
        complain(trial, observer, target, "one of the two is not there");
      } else if (observer == target) {
        complain(trial, observer, target, "no agent perceives itself");
      } else if (i > 0 && pair_key(percepts[i - 1]) == pair_key(percepts[i])) {
        complain(trial, observer, target, "the pair is reported twice");
      }
    }
  }

  const ConformanceCase& test_;
  Scenario scenario_;
  std::string where_;
  Workers workers_;
  Scene scene_;
  std::vector<ExpectedPair> pairs_;

  // The tick that is being checked.
  Frame frame_;
  Looks looks_;
  bool excused_ = false;  ///< By an overflow.
  AgentIndex observers_;
  AgentIndex targets_;
};

std::vector<Trial> trials_of(const ConformanceCase& test, std::span<const SensorSpec> all, Validation& validation,
                             Monitor& monitor) {
  std::vector<SensorSpec> sensors;
  std::vector<Trial> trials;
  for (const SensorSpec& sensor : all) {
    if (sensor.factory.claim == Claim::kYardstick || !test.tests(sensor.sense)) continue;
    if (outdated_plugin_warning(sensor, test.scenario)) {
      validation.left_out[sensor.strategy].insert(test.name);
      continue;
    }
    sensors.push_back(sensor);
    trials.push_back({.key = {test.name, level_name(test.scenario.level), std::string(name_of(sensor.sense)),
                              sensor.strategy, "every-tick"},
                      .claim = sensor.factory.claim});
  }
  if (sensors.empty()) return {};

  const auto run_all = [&](const Scenario& scenario, const std::string& where) {
    CaseRunner runner(test, scenario, any_hears(sensors), where, monitor);
    for (std::size_t i = 0; i < sensors.size(); ++i) {
      if (trials[i].standing == Standing::kError) continue;
      try {
        runner.run(sensors[i], trials[i]);
      } catch (const StrategyFailure& failure) {
        trials[i].standing = Standing::kError;
        trials[i].detail = failure.what();
      }
    }
  };
  run_all(test.scenario, "");
  if (test.also_far) run_all(moved_far(test.scenario), ", with the case moved by 5,000 m");
  return trials;
}

void settle_standing(Trial& trial, const Casebook& book) {
  const KnownFailure* known = book.known_failure(trial.key.strategy, trial.key.case_name);
  if (known != nullptr && trial.claim == Claim::kApproximate) trial.reason = known->reason;
  if (trial.wrong == 0 || trial.standing == Standing::kError) return;
  trial.standing = trial.reason.empty() ? Standing::kFailed : Standing::kKnown;
}

}  // namespace

Findings Validation::findings() const {
  Findings findings;
  for (const auto& [name, error] : broken) findings.errors.push_back(fmt::format("{}: {}", name, error));
  std::set<std::pair<std::string, std::string>> breakdowns;
  for (const Trial& trial : trials) {
    const RowKey& key = trial.key;
    const std::string message = fmt::format("{} ({}): {}", key.strategy, key.case_name, trial.detail);
    if (trial.standing == Standing::kFailed) findings.failures.push_back(message);
    if (trial.standing == Standing::kError && breakdowns.emplace(key.strategy, trial.detail).second) {
      findings.errors.push_back(message);
    }
    // Options may well cure a failure that is listed for the bare name.
    if (trial.standing == Standing::kPassed && !trial.reason.empty() && key.strategy.find(':') == std::string::npos) {
      findings.notes.push_back(fmt::format("{} passes {}, and is listed as failing it", key.strategy, key.case_name));
    }
  }
  const auto could_be_listed = [](const Trial& t) {
    return t.standing == Standing::kFailed && t.claim != Claim::kExact;
  };
  if (const auto trial = std::ranges::find_if(trials, could_be_listed); trial != trials.end()) {
    findings.notes.push_back(fmt::format(
        R"(to accept a failure, pass a file named known-failures.toml with a line like "{}"."{}" = "the reason")",
        trial->key.strategy, trial->key.case_name));
  }
  for (const auto& [strategy, names] : left_out) {
    findings.warnings.push_back(fmt::format(
        "{} was not tried on {}, as version 1 of the plug-in header cannot know their rules; build it with version 2",
        strategy, fmt::join(names, ", ")));
  }
  if (trials.empty() && broken.empty()) {
    findings.errors.emplace_back("nothing was judged, as no case tests these strategies; name others, or more cases");
  }
  return findings;
}

Validation validate(const Casebook& book, std::span<const SensorSpec> sensors, Monitor& monitor) {
  const std::vector<Case>& cases = book.cases;
  Validation validation;
  for (std::size_t i = 0; i < cases.size(); ++i) {
    monitor.progress("validating", static_cast<double>(i) / static_cast<double>(cases.size()));
    try {
      const std::vector<Trial> trials = trials_of(read_conformance_case(cases[i]), sensors, validation, monitor);
      validation.trials.insert(validation.trials.end(), trials.begin(), trials.end());
    } catch (const Error& error) {
      validation.broken.push_back({cases[i].name, error.what()});
    }
  }
  for (Trial& trial : validation.trials) settle_standing(trial, book);
  return validation;
}

}  // namespace sensebench
