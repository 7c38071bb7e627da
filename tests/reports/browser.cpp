#include "browser.hpp"

#include <unistd.h>

#include <array>
#include <thread>

#include "tests/support/command.hpp"

namespace coopcheck {

std::string Browser::program() {
  const char* const search =
      R"(command -v "${BROWSER_FOR_TESTS:-chromium}" || command -v chromium-browser || command -v google-chrome)";
  return std::string(trimmed(run_program({"sh", "-c", search}, ".").out));
}

Browser::Browser(const std::string& program)
    : profile_(std::filesystem::temp_directory_path() / ("coopcheck-browser-" + std::to_string(getpid()))) {
  // It reads commands from descriptor 3, and answers on 4.
  std::vector<std::string> command{"sh", "-c", R"(exec "$@" 3<&0 4>&1 </dev/null >/dev/null 2>&1)", "sh", program};
  command.insert(command.end(), {"--headless", "--remote-debugging-pipe", "--disable-gpu", "--disable-quic",
                                 "--no-first-run", "--disable-background-networking", "--disable-component-update",
                                 "--disable-sync", "--user-data-dir=" + profile_.string()});
  if (geteuid() == 0) command.emplace_back("--no-sandbox");  // It does not start as root otherwise.
  reproc::options options;
  options.stop = {{reproc::stop::wait, reproc::milliseconds(10000)}, {reproc::stop::kill, reproc::infinite}, {}};
  if (const std::error_code problem = process_.start(command, options)) throw std::system_error(problem, program);
  const nlohmann::json tab = call("Target.createTarget", {{"url", "about:blank"}});
  call("Browser.grantPermissions", {{"permissions", {"clipboardReadWrite", "clipboardSanitizedWrite"}}});
  session_ = call("Target.attachToTarget", {{"targetId", tab.at("targetId")}, {"flatten", true}}).at("sessionId");
  call("Page.enable");
  call("Page.addScriptToEvaluateOnNewDocument", {{"source", read_file(COOPCHECK_TEST_FOLDER "/visitor.js")}});
  call("Emulation.setFocusEmulationEnabled", {{"enabled", true}});
}

// It ends with its input.
Browser::~Browser() {
  if (!process_.close(reproc::stream::in)) process_.wait(reproc::milliseconds(10000));
  std::error_code ignored;
  std::filesystem::remove_all(profile_, ignored);
}

nlohmann::json Browser::call(const std::string& method, const nlohmann::json& parameters) {
  nlohmann::json request{{"id", ++last_id_}, {"method", method}, {"params", parameters}};
  if (!session_.empty()) request["sessionId"] = session_;
  const std::string text = request.dump();
  const std::vector<uint8_t> bytes(text.c_str(), text.c_str() + text.size() + 1);
  if (process_.write(bytes.data(), bytes.size()).first != bytes.size()) throw std::runtime_error("the browser ended");
  for (;;) {
    for (size_t end = 0; (end = unread_.find('\0')) != std::string::npos;) {
      const nlohmann::json answer = nlohmann::json::parse(unread_.substr(0, end));
      unread_.erase(0, end + 1);
      if (answer.value("id", 0) != last_id_) continue;
      if (!answer.contains("result")) throw std::runtime_error(method + ": " + answer.dump());
      return answer.at("result");
    }
    std::array<uint8_t, 65536> buffer{};
    if (process_.poll(reproc::event::out, reproc::milliseconds(120000)).first == 0)
      throw std::runtime_error(method + ": the browser does not answer");
    const auto [size, problem] = process_.read(reproc::stream::out, buffer.data(), buffer.size());
    if (problem) throw std::system_error(problem, method);
    unread_.append(buffer.begin(), buffer.begin() + static_cast<ptrdiff_t>(size));
  }
}

std::string Browser::value_of(const std::string& script) {
  const auto evaluate = [&](const std::string& expression) {
    const nlohmann::json answer =
        call("Runtime.evaluate",
             {{"expression", expression}, {"awaitPromise", true}, {"returnByValue", true}, {"userGesture", true}});
    if (answer.contains("exceptionDetails")) throw std::runtime_error(expression + ": " + answer.at("result").dump());
    return answer.at("result").value("value", nlohmann::json());
  };
  evaluate("new Promise(next => requestAnimationFrame(() => requestAnimationFrame(next)))");
  const nlohmann::json value = evaluate(script);
  return value.is_string() ? value.get<std::string>() : value.dump();
}

void Browser::wait_for(const std::string& condition) {
  for (int tries = 0; tries < 1200; ++tries) {
    try {
      if (call("Runtime.evaluate", {{"expression", condition}}).at("result").value("value", false)) return;
    } catch (const std::runtime_error&) {
      if (tries > 100) throw;  // Between two pages there is nobody to ask.
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(25));
  }
  throw std::runtime_error("it never held that " + condition);
}

// The script waits, since a page that has left does not answer.
void Browser::leave_by(const std::string& script) {
  call("Runtime.evaluate",
       {{"expression",
         "window.isLeft = true; onpageshow = () => isLeft = false; setTimeout(() => {" + script + "}, 50)"}});
  wait_for("!window.isLeft && document.readyState === 'complete'");
}

void Browser::open(const std::filesystem::path& page, const std::string& rest, int width, int height) {
  call("Emulation.setDeviceMetricsOverride",
       {{"width", width}, {"height", height}, {"deviceScaleFactor", 1}, {"mobile", false}});
  call("Runtime.evaluate", {{"expression", "window.isLeft = true"}});
  call("Page.navigate", {{"url", "file://" + page.string() + rest}});
  wait_for("!window.isLeft && document.readyState === 'complete'");
}

void Browser::press(const std::string& key) {
  const int code = std::map<std::string, int>{{"Tab", 9}, {"Enter", 13}, {"Escape", 27}}.at(key);
  for (const char* type : {"keyDown", "keyUp"}) {
    call("Input.dispatchKeyEvent",
         {{"type", type}, {"key", key}, {"windowsVirtualKeyCode", code}, {"text", key == "Enter" ? "\r" : ""}});
  }
  value_of("0");
}

std::string Browser::clipboard() { return value_of("navigator.clipboard.readText()"); }

}  // namespace coopcheck
