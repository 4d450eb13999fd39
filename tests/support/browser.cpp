#include "tests/support/browser.hpp"

#include <stdexcept>

#include <fmt/format.h>

#include "tests/support/cli.hpp"

namespace sensebench::test {

bool Browser::is_installed() { return shell("command -v chromium", ".").exit_code == 0; }

Browser::Browser() {
  shell("mkfifo answers", folder_.path());
  // Chromium reads commands from descriptor 3 and answers on 4. As root, it starts only without its sandbox.
  const std::string line = fmt::format(
      "cd '{}' && exec timeout 300 chromium --headless --disable-gpu --disable-quic --no-first-run "
      "--disable-background-networking --disable-component-update --disable-sync --disable-dev-shm-usage "
      "--no-proxy-server --host-resolver-rules='MAP * ~NOTFOUND' --user-data-dir=profile --remote-debugging-pipe "
      "$([ $(id -u) = 0 ] && echo --no-sandbox) about:blank 3<&0 4>answers >log 2>&1",
      folder_.path().string());
  commands_ = popen(line.c_str(), "w");
  if (commands_ == nullptr) throw std::runtime_error("cannot start a shell");
  answers_.open(folder_ / "answers");
  const nlohmann::json tab = call("Target.createTarget", {{"url", "about:blank"}});
  session_ = call("Target.attachToTarget", {{"targetId", tab.at("targetId")}, {"flatten", true}}).at("sessionId");
  for (const std::string domain : {"Log", "Network", "Page", "Runtime"}) call(domain + ".enable");
}

// Chromium ends when its pipe closes.
Browser::~Browser() { pclose(commands_); }

void Browser::open(const std::filesystem::path& file) {
  page_url_ = "file://" + file.string();
  messages_.clear();
  requests_.clear();
  loaded_ = false;
  const nlohmann::json outcome = call("Page.navigate", {{"url", page_url_}});
  if (outcome.contains("errorText")) throw std::runtime_error(page_url_ + ": " + outcome.dump());
  while (!loaded_) receive();
}

void Browser::set_screen(int width_px, const std::string& scheme) {
  call("Emulation.setDeviceMetricsOverride",
       {{"width", width_px}, {"height", 800}, {"deviceScaleFactor", 1}, {"mobile", false}});
  const nlohmann::json feature{{"name", "prefers-color-scheme"}, {"value", scheme}};
  call("Emulation.setEmulatedMedia", {{"features", nlohmann::json::array({feature})}});
}

nlohmann::json Browser::evaluate(const std::string& expression) {
  const nlohmann::json outcome =
      call("Runtime.evaluate",
           {{"expression", "(all => (" + expression + "))(selector => [...document.querySelectorAll(selector)])"},
            {"returnByValue", true},
            {"awaitPromise", true}});
  if (outcome.contains("exceptionDetails")) throw std::runtime_error(expression + ": " + outcome.dump());
  return outcome.at("result").value("value", nlohmann::json());
}

nlohmann::json Browser::call(const std::string& method, const nlohmann::json& parameters) {
  nlohmann::json command{{"id", ++calls_}, {"method", method}, {"params", parameters}};
  if (!session_.empty()) command["sessionId"] = session_;
  const std::string text = command.dump() + '\0';
  std::fwrite(text.data(), 1, text.size(), commands_);
  std::fflush(commands_);
  nlohmann::json answer = receive();
  while (answer.value("id", 0) != calls_) answer = receive();
  if (answer.contains("error")) throw std::runtime_error(method + ": " + answer.dump());
  return answer.at("result");
}

nlohmann::json Browser::receive() {
  std::string text;
  if (!std::getline(answers_, text, '\0')) throw std::runtime_error("Chromium ended: " + read_file(folder_ / "log"));
  nlohmann::json message = nlohmann::json::parse(text);
  const std::string event = message.value("method", "");
  if (event == "Page.loadEventFired") loaded_ = true;
  if (event == "Log.entryAdded" || event == "Runtime.consoleAPICalled" || event == "Runtime.exceptionThrown")
    messages_.push_back(text);
  if (event == "Network.requestWillBeSent") {
    const std::string url = message.at("params").at("request").at("url");
    if (url != page_url_ && !url.starts_with("data:")) requests_.push_back(url);
  }
  return message;
}

}  // namespace sensebench::test
