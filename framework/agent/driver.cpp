#include "framework/agent/driver.hpp"

#include <chrono>
#include <sstream>

#include "framework/agent/chosen_drivers.hpp"
#include "framework/agent/compiled_code.hpp"
#include "framework/agent/device_queries.hpp"
#include "framework/agent/platform.hpp"

namespace coopcheck {
namespace {

using protocol::Stage;
using Variables = std::vector<std::pair<std::string, std::optional<std::string>>>;

// Returns what they were.
Variables set_variables(const std::vector<std::string>& settings) {
  Variables before;
  for (const std::string& setting : settings) {
    const std::string name = setting.substr(0, setting.find('='));
    require_valid(name.size() < setting.size(), "a variable has no value");
    before.emplace(before.begin(), name, platform::variable(name));
    platform::set_variable(name, setting.substr(name.size() + 1));
  }
  return before;
}

protocol::ResetLimit reset_limit() {
  const std::string given = platform::variable("COOPCHECK_RESET_LIMIT").value_or("");
  if (given.empty()) return platform::reset_limit;
  protocol::ResetLimit limit;
  char slash = 0;
  std::istringstream text(given);
  if (text >> limit.count >> slash >> limit.seconds && text.eof() && slash == '/' &&
      given.find('-') == std::string::npos)
    return limit;
  throw CannotServe("COOPCHECK_RESET_LIMIT takes RESETS/SECONDS, as in 5/60, not '" + given + "'");
}

}  // namespace

protocol::Devices Driver::open(const protocol::Open& request) {
  const std::scoped_lock lock(mutex_);
  require_valid(!instance_, "the drivers are open already");
  // Agents on threads of the host share one environment, so they take turns.
  static std::mutex environment_turn;
  const std::scoped_lock turn(environment_turn);
  set_variables(request.environment);
  // On a thread of the host, the next agent must not find this one's choice of drivers.
  const Variables before = set_variables(request.selection);
  const ChosenDrivers chosen;
  protocol::Devices found{.layer_version = instance_.emplace(request.validate).layer_version(),
                          .libraries = platform::loaded_drivers(),
                          .reset_limit = reset_limit()};
  for (const auto& [name, value] : before) platform::set_variable(name, value);
  if (!instance_->devices().empty()) chosen.require_loaded();
  for (const DeviceHandle& device : instance_->devices()) found.identities.push_back(identity_of(device));
  return found;
}

protocol::Description Driver::choose(uint32_t device) {
  const std::scoped_lock lock(mutex_);
  const std::vector<DeviceHandle> devices = instance_ ? instance_->devices() : std::vector<DeviceHandle>{};
  require_valid(device < devices.size() && logical_.empty(), "there is no such device");
  return description_of(chosen_.emplace(devices[device]));
}

DeviceHandle Driver::chosen() {
  const std::scoped_lock lock(mutex_);
  require_valid(chosen_.has_value(), "no device has been chosen");
  return chosen_.value_or(DeviceHandle{});
}

const LogicalDevice& Driver::logical(const protocol::CreatePipeline& request) {
  const DeviceHandle device = chosen();
  std::unique_lock all(mutex_);
  Slot& slot = logical_[{request.features, request.describes_code, request.compute_queue}];
  all.unlock();
  // Creating a device is slow, and must not hold up the threads that use another.
  const std::scoped_lock one(slot.mutex);
  if (!slot.device)
    slot.device =
        std::make_unique<LogicalDevice>(device, request.features, request.describes_code, request.compute_queue);
  return *slot.device;
}

void Driver::close() {
  logical_.clear();
  chosen_.reset();
  instance_.reset();
}

ThreadWork::Content ThreadWork::operator()(const protocol::Open& request) {
  enter_(Stage::starting);
  return driver_->open(request);
}

ThreadWork::Content ThreadWork::operator()(const protocol::Describe& request) {
  enter_(Stage::starting);
  return driver_->choose(request.device);
}

ThreadWork::Content ThreadWork::operator()(const EntryQuery& request) {
  enter_(Stage::querying);
  return raw_entries(driver_->chosen(), request);
}

ThreadWork::Content ThreadWork::operator()(const protocol::CreatePipeline& request) {
  // Such a compile leaves much free memory behind, which each thread's heap would keep for itself.
  constexpr std::chrono::milliseconds slow(500);
  require_valid(!pipeline_, "the thread has a pipeline already");
  try {
    enter_(Stage::starting);
    if (request.describes_code && !can_describe_code(driver_->chosen())) return protocol::CompiledCode{};
    const LogicalDevice& device = driver_->logical(request);
    enter_(Stage::creating_pipeline);
    if (request.describes_code) return compiled_code_of(device, ComputePipeline(device, request).handle());
    const auto start = std::chrono::steady_clock::now();
    pipeline_.emplace(device, request);
    was_slow_ = std::chrono::steady_clock::now() - start > slow;
  } catch (RequestFailed& failed) {
    // What was never created can have done no harm.
    if (failed.problem == Problem::failed) failed.problem = Problem::refused;
    throw;
  }
  return {};
}

ThreadWork::Content ThreadWork::operator()(const protocol::RunDispatch& request) {
  if (!pipeline_) throw RequestFailed(Problem::invalid, "the thread has no pipeline");
  enter_(Stage::dispatching);
  const LogicalDevice& device = pipeline_->device();
  return executors_.try_emplace(&device, device).first->second.run(*pipeline_, request);
}

ThreadWork::Content ThreadWork::operator()(const protocol::DestroyPipeline& /*request*/) {
  enter_(Stage::destroying_pipeline);
  pipeline_.reset();
  if (was_slow_) platform::release_free_memory();
  return {};
}

ThreadWork::Content ThreadWork::operator()(const protocol::Quit& /*request*/) {
  driver_->close();
  return {};
}

}  // namespace coopcheck
