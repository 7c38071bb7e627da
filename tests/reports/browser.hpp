#pragma once

#include <filesystem>
#include <nlohmann/json.hpp>
#include <reproc++/reproc.hpp>
#include <string>

namespace coopcheck {

// One tab of a headless Chromium, driven through the DevTools protocol on a pipe. Its keys, its history and its
// clipboard are the real ones. All of this throws std::runtime_error.
class Browser {
 public:
  // Empty if none is installed.
  static std::string program();

  explicit Browser(const std::string& program);
  Browser(const Browser&) = delete;
  Browser& operator=(const Browser&) = delete;
  ~Browser();

  // The page gets the functions of visitor.js.
  void open(const std::filesystem::path& page, const std::string& rest = "", int width = 1200, int height = 800);
  // Runs a script that leaves the page, and waits for the next one.
  void leave_by(const std::string& script);
  // The value of a script as text or else as JSON, two frames after whatever came before.
  std::string value_of(const std::string& script);
  void wait_for(const std::string& condition);
  void press(const std::string& key);  // "Enter", "Tab" or "Escape".
  std::string clipboard();

 private:
  nlohmann::json call(const std::string& method, const nlohmann::json& parameters = nlohmann::json::object());

  std::filesystem::path profile_;
  reproc::process process_;
  std::string unread_;
  std::string session_;
  int last_id_ = 0;
};

}  // namespace coopcheck
