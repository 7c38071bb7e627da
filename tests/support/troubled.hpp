#pragma once

#include "tests/support/command.hpp"

namespace coopcheck {

// Drives the real command line around the families of tests/troubled, on the bundled lavapipe.
class Troubled : public Command {
 protected:
  Troubled() { program = COOPCHECK_TROUBLED_PROGRAM; }

  [[nodiscard]] Finished run(const std::string& filter, std::vector<std::string> more = {},
                             const Variables& variables = {}) const {
    more.insert(more.begin(), {"run", "--device", "bundled", "--filter", filter});
    return coopcheck(more, variables);
  }

  [[nodiscard]] std::string text_of(const std::string& path) const { return read_file(folder / path); }
  [[nodiscard]] bool exists(const std::string& path) const { return std::filesystem::exists(folder / path); }
};

}  // namespace coopcheck
