#include <string>
#include <tuple>
#include <vector>

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "tests/support/command_test.hpp"

// The jobs of fixtures/ci, run on a game's repository in which a commit has changed the sensor.

namespace sensebench {
namespace {

using Yaml = nlohmann::ordered_json;

struct CiJob {
  std::string name;
  std::string script;
};

std::string with_text_replaced(std::string text, const std::string& from, const std::string& to) {
  for (std::size_t at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size()))
    text.replace(at, from.size(), to);
  return text;
}

/// tests/windows/check gates a DLL as these do.
bool is_for_windows(const std::string& job) { return job.find("windows") != std::string::npos; }

std::string exports_of(const Yaml& variables) {
  std::string script;
  for (const auto& item : variables.items())
    script += fmt::format("export {}='{}'\n", item.key(), item.value().get<std::string>());
  return script;
}

std::string script_of_github_step(const Yaml& step) {
  if (step.contains("run")) return step.at("run").get<std::string>() + "\n";
  const std::string action = step.at("uses");
  const std::string path = step.at("with").value("path", "");
  if (action.starts_with("actions/upload-artifact"))
    return fmt::format("cp -r {} \"../artifacts/{}\"\n", path, step.at("with").value("name", ""));
  if (action.starts_with("actions/download-artifact"))
    return fmt::format("mkdir {0}; cp -r ../artifacts/{1} {0}\n", path, step.at("with").value("pattern", ""));
  return path.empty() ? "" : fmt::format("git worktree add {} HEAD~\n", path);
}

std::vector<CiJob> github_jobs(const Yaml& file) {
  std::vector<CiJob> jobs;
  for (const auto& item : file.at("jobs").items()) {
    if (is_for_windows(item.key())) continue;
    std::string script = exports_of(file.at("env"));
    for (const Yaml& step : item.value().at("steps")) script += script_of_github_step(step);
    const Yaml shards = item.value().value(Yaml::json_pointer("/strategy/matrix/shard"), Yaml::array({1}));
    script = with_text_replaced(script, "${{ strategy.job-total }}", std::to_string(shards.size()));
    for (const Yaml& shard : shards)
      jobs.push_back({item.key(), with_text_replaced(script, "${{ matrix.shard }}", shard.dump())});
  }
  return jobs;
}

std::vector<CiJob> gitlab_jobs(const Yaml& file) {
  std::vector<CiJob> jobs;
  for (const auto& item : file.items()) {
    if (item.key().starts_with('.') || is_for_windows(item.key())) continue;
    Yaml job = file.at(item.value().at("extends").get<std::string>());
    job.update(item.value());
    std::string script = exports_of(job.at("variables")) + "apt-get() { :; }\ncp -r ../artifacts/. .\n";
    for (const char* key : {"before_script", "script"}) {
      for (const Yaml& line : job.value(key, Yaml::array())) script += line.get<std::string>() + "\n";
    }
    for (const Yaml& path : job.at("artifacts").value("paths", Yaml::array()))
      script += fmt::format("cp -r {} ../artifacts\n", path.get<std::string>());
    for (int node = 1; node <= job.value("parallel", 1); ++node) {
      jobs.push_back(
          {item.key(),
           fmt::format("CI_NODE_INDEX={} CI_NODE_TOTAL={} CI_MERGE_REQUEST_DIFF_BASE_SHA=$(git rev-parse HEAD~)\n{}",
                       node, job.value("parallel", 1), script)});
    }
  }
  return jobs;
}

struct SensorChange {
  std::string name;
  std::string source;       ///< Added to the sensor's.
  std::string failing_job;  ///< A part of its name; empty if all pass.
};

class CiExample : public test::CommandTest, public testing::WithParamInterface<std::tuple<std::string, SensorChange>> {
 protected:
  /// Both senses sleep a little, so that their times are alike on a busy machine.
  void commit_sensor(const std::string& source) const {
    folder_.write("game/senses/sensor.c",
                  fmt::format("#define SIGHT_SLEEP_MS 2\n#define HEARING_SLEEP_MS 2\n{}\n#include \"{}\"\n", source,
                              (test::source_folder() / "tests/support/altered_example.c").string()));
    expect(0,
           "cd game; git add senses tools; git -c user.name=t -c user.email=t@example.invalid commit -q --allow-empty "
           "-m change");
  }

  /// By the commands in the example's opening comment.
  void make_game(const std::string& example) const {
    folder_.write("game/senses/suite.toml", R"(repetitions = 1
      case = [{ name = "a", scenario = "yard.toml" }, { name = "b", scenario = "yard.toml" }])");
    folder_.write("game/tools/sensebench/scripts/run", "#!/bin/sh\nexec sensebench \"$@\"\n");
    expect(
        0,
        fmt::format(
            R"(mkdir artifacts; cd game; git init -q; chmod +x tools/sensebench/scripts/run; ln -s '{}/core' tools/sensebench
      sed 's/at = \[8, 0, 0\]/&, noise = "run"/' ../yard.toml >senses/yard.toml)",
            test::source_folder().string()));
    commit_sensor("");
    expect(0, fmt::format("cd game; eval \"$(sed -n 's/^#   //p' '{}')\"; test -f senses/baseline/run.json", example));
    commit_sensor("");
  }
};

TEST_P(CiExample, FailsTheJobThatItShould) {
  const auto& [service, change] = GetParam();
  const std::string example =
      (test::source_folder() / "fixtures/ci" / (service + (service == "github" ? "-actions.yml" : "-ci.yml"))).string();
  make_game(example);
  commit_sensor(change.source);

  const Yaml file = Yaml::parse(
      expect(0,
             fmt::format(
                 "/usr/bin/python3 -c 'import json, sys, yaml; json.dump(yaml.safe_load(sys.stdin), sys.stdout)' <'{}'",
                 example))
          .out);
  const std::vector<CiJob> jobs = service == "github" ? github_jobs(file) : gitlab_jobs(file);
  ASSERT_EQ(jobs.size(), 4U);
  for (const CiJob& job : jobs) {
    const bool fails = !change.failing_job.empty() && job.name.ends_with(change.failing_job);
    expect(fails ? 1 : 0, "rm -rf runner; git clone -q game runner; cd runner\n" + job.script,
           fails ? "got worse" : "");
    if (fails) return;
  }
  EXPECT_EQ(change.failing_job, "");
}

INSTANTIATE_TEST_SUITE_P(
    All, CiExample,
    testing::Combine(testing::Values("github", "gitlab"),
                     testing::Values(SensorChange{"unchanged", "", ""},
                                     SensorChange{"blind", "#define MISS_PERCENT 100", "baseline"},
                                     SensorChange{"deaf", "#define DEAF 1", "baseline"},
                                     SensorChange{"slow", "#define STALL_MS 700\n#define STALL_TICK 2", "time"})),
    [](const auto& each) { return std::get<0>(each.param) + "_" + std::get<1>(each.param).name; });

}  // namespace
}  // namespace sensebench
