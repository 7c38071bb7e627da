#include "cli/flags.hpp"

#include <fmt/format.h>

#include "framework/model/errors.hpp"
#include "framework/model/options.hpp"
#include "framework/select/shard.hpp"

namespace coopcheck {
namespace {

struct Binder {
  CLI::App* command;
  const Option* row;

  [[nodiscard]] std::string flag() const { return std::string(row->flag); }
  // CLI11 would pass over a bad value from the environment if a validator rejected it, so `take` throws.
  CLI::Option* parsed_by(const std::function<void(const std::string&)>& take) const {
    return command->add_option_function<std::string>(flag(), take, row->help);
  }

  CLI::Option* operator()(bool* value) const { return command->add_flag(flag(), *value, row->help); }
  CLI::Option* operator()(std::vector<std::string>* values) const {
    return add_list(*command, flag(), *values, row->help);
  }
  CLI::Option* operator()(std::string* value) const {
    return command->add_option(flag(), *value, row->help)->check(not_empty())->capture_default_str();
  }
  CLI::Option* operator()(std::optional<std::string>* value) const {
    return parsed_by([value](const std::string& word) { *value = word; })->expected(0, 1);
  }
  CLI::Option* operator()(Shard* shard) const {
    return parsed_by([shard](const std::string& word) { *shard = shard_named(word); });
  }
  CLI::Option* operator()(Tier* tier) const {
    return parsed_by([tier](const std::string& word) {
      const std::optional<Tier> named = tier_named(word);
      if (!named) throw UsageError(fmt::format("the tier is quick or full, not '{}'", word));
      *tier = *named;
    });
  }
  template <class Number>
  CLI::Option* operator()(Number* value) const {
    CLI::Option* const option = command->add_option(flag(), *value, row->help);
    if (row->most > 0) option->check(CLI::Range(static_cast<Number>(row->least), static_cast<Number>(row->most)));
    return static_cast<double>(*value) < row->least ? option : option->capture_default_str();
  }
};

}  // namespace

CLI::Validator not_empty() {
  return {[](const std::string& word) { return word.empty() ? "its value is empty" : ""; }, ""};
}

CLI::Option* add_list(CLI::App& command, const std::string& name, std::vector<std::string>& values,
                      const std::string& help) {
  return command.add_option(name, values, help)->allow_extra_args(false)->check(not_empty());
}

void add_flags(CLI::App& command, RunOptions& options, std::initializer_list<std::string_view> flags) {
  for (const std::string_view flag : flags) {
    const Option& row = option_named(flag);
    std::visit(Binder{&command, &row}, row.value_in(options))->envname(row.variable);
  }
}

void add_device_flags(CLI::App& command, RunOptions& options) {
  add_flags(command, options, {"--device", "--launch", "--ssh", "--adb", "--driver-env"});
}

}  // namespace coopcheck
