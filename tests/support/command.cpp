#include "tests/support/command.hpp"

#include <unistd.h>

#include <reproc++/run.hpp>

#include "framework/files/result_file.hpp"

namespace coopcheck {

Finished run_program(const std::vector<std::string>& command, const std::filesystem::path& folder,
                     const Variables& variables) {
  Variables environment = variables;
  for (char** each = environ; *each != nullptr; ++each) {
    const std::string line = *each;
    if (line.starts_with("COOPCHECK_") || line.starts_with("VK_")) continue;
    environment.emplace(line.substr(0, line.find('=')), line.substr(line.find('=') + 1));
  }
  reproc::options options;
  options.working_directory = folder.c_str();
  options.env.behavior = reproc::env::empty;
  options.env.extra = environment;
  options.redirect.err.type = reproc::redirect::pipe;
  Finished finished;
  const auto [code, problem] =
      reproc::run(command, options, reproc::sink::string(finished.out), reproc::sink::string(finished.err));
  if (problem) throw std::system_error(problem, command.front());
  finished.code = code;
  return finished;
}

Finished Command::coopcheck(std::vector<std::string> arguments, const Variables& variables) const {
  arguments.insert(arguments.begin(), program);
  return run_program(arguments, folder, variables);
}

std::map<std::string, Result> Command::results(const std::string& out) const {
  std::map<std::string, Result> by_name;
  for (const Result& result : read_result_file(folder / out / "results.jsonl").results) {
    EXPECT_TRUE(by_name.emplace(result.name, result).second) << result.name << " has two results";
  }
  return by_name;
}

}  // namespace coopcheck
