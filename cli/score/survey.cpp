#include "cli/score/survey.hpp"

#include "framework/os/parallel.hpp"

namespace coopcheck {
namespace {

std::optional<std::vector<std::string_view>> faults_in(const Module& module, const Capabilities& device) {
  const auto program = decoded(module, device, {.survey = true});
  return program ? std::optional(surveyed_faults(*program)) : std::nullopt;
}

}  // namespace

std::shared_ptr<const driver::Program> decoded(const Module& module, const Capabilities& device,
                                               const driver::Behaviour& behaviour) {
  if (module.error) return nullptr;
  const Pipeline& key = *module.pipeline;
  driver::Specialization constants;
  for (const auto& [id, value] : key.specialization) {
    const auto bytes = std::as_bytes(std::span(&value, 1));
    constants[id].assign(bytes.begin(), bytes.end());
  }
  const driver::StageOptions options{
      key.required_subgroup_size,        key.allow_varying_subgroup_size,
      key.require_full_subgroups,        key.route == Route::cache || key.route == Route::shader_binary,
      key.route >= Route::shader_object, key.compute_queue > 0};
  try {
    return driver::compile(device, enabled_features(key, device.features), behaviour, *module.spirv, "main", constants,
                           options);
  } catch (const driver::Diagnosis&) {
    return nullptr;
  }
}

Survey take_survey(Suite& suite, uint32_t jobs) {
  const Capabilities& device = suite.target.capabilities;
  const std::vector<Batch> batches = batches_of(suite.cases);
  Survey survey;
  std::mutex mutex;
  in_parallel(batches.size(), jobs, [&](size_t i) {
    const std::shared_ptr<const Pipeline>& pipeline = batches[i].front()->pipeline;
    const Module module = pipeline ? module_for(pipeline, device) : Module{};
    const auto faults = pipeline ? faults_in(module, device) : std::vector<std::string_view>{};
    const std::scoped_lock lock(mutex);
    suite.modules[pipeline] = module;
    for (const Case* test : batches[i]) {
      if (!pipeline) survey.query_cases.push_back(test);
      if (!faults) survey.broken_cases.insert(test->name);
      for (const std::string_view fault : faults.value_or(std::vector<std::string_view>{})) {
        survey.cases_by_fault[fault].push_back(test);
      }
    }
  });
  return survey;
}

std::vector<Batch> spread_over_families(std::vector<const Case*> cases) {
  std::ranges::sort(cases, {}, [](const Case* test) { return Random(test->name, 0).bits(); });
  std::map<const Family*, size_t> seen;
  std::multimap<size_t, const Case*> by_turn;
  for (const Case* test : cases) by_turn.emplace(seen[test->family]++, test);
  std::vector<Batch> batches;
  batches.reserve(cases.size());
  for (const auto& [turn, test] : by_turn) batches.push_back({test});
  return batches;
}

}  // namespace coopcheck
