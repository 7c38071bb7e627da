#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace coopcheck {

// The drivers that the loader's variables ask for. A loader may ignore those in silence, and take the installed driver.
class ChosenDrivers {
 public:
  // Reads the variables, and the manifests that they name.
  ChosenDrivers();
  // Call it once the loader has found a device. Throws CannotServe if none of the chosen drivers is loaded.
  void require_loaded() const;

 private:
  std::string setting_;  // NAME=VALUE, or empty if nothing was chosen.
  std::vector<std::filesystem::path> libraries_;
};

}  // namespace coopcheck
