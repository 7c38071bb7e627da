#pragma once

#include <initializer_list>
#include <span>
#include <variant>

#include "framework/model/run.hpp"

// Each member of RunOptions is one row. The command line, run.json, --resume, --rerun-failed, `report` and the printed
// commands all go by these rows.
namespace coopcheck {

// What an option has to do with a result.
enum class Bearing : uint8_t {
  none,
  input,      // It names lists to read. A hash of their content stands for them.
  selection,  // It chooses the cases.
  effort,     // It can change a verdict, but the parts of a merged run may differ in it.
  verdict,    // It can change a verdict.
  machine,    // It says where the driver is. Shards may run on several machines.
  driver,     // It names the driver, or changes it.
};
using Bearings = std::initializer_list<Bearing>;
// What a command must repeat to get the same result for a case.
inline constexpr Bearings deciding{Bearing::effort, Bearing::verdict, Bearing::machine, Bearing::driver};

struct Option {
  using Value = std::variant<bool*, uint32_t*, uint64_t*, double*, std::string*, std::optional<std::string>*,
                             std::vector<std::string>*, Tier*, Shard*>;

  std::string_view flag;  // Empty for the row of the user's variables.
  const char* key;        // In run.json.
  Value (*value_in)(RunOptions&);
  Bearing bearing;
  const char* help;
  const char* variable = "";
  double least = 0;  // Of a number, unless both are 0.
  double most = 0;
};

std::span<const Option> all_options();
const Option& option_named(std::string_view flag);

// The words of a command line that give the option its value, or none for its default.
std::vector<std::string> words_of(const Option& option, RunOptions options);
// Those of all flags with one of these bearings.
std::vector<std::string> words_of(Bearings bearings, const RunOptions& options,
                                  std::initializer_list<std::string_view> except = {});
void copy_value(const Option& option, RunOptions from, RunOptions& to);

struct OptionChange {
  std::string option;
  std::string before;
  std::string after;
};
std::vector<OptionChange> changes_between(const RunOptions& before, const RunOptions& after, Bearings bearings);

}  // namespace coopcheck
