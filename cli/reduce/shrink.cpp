#include "cli/reduce/shrink.hpp"

#include <algorithm>
#include <unordered_set>

#include "cli/reduce/text_edits.hpp"
#include "framework/model/errors.hpp"
#include "framework/shader/flat_source.hpp"
#include "framework/shader/glsl.hpp"
#include "framework/shader/user_module.hpp"

namespace coopcheck {
namespace {

// Each is a list of spirv-opt's passes.
const std::vector<std::vector<std::string>>& clean_ups() {
  static const std::vector<std::vector<std::string>> all{
      {"-O"},
      {"--strip-debug"},
      {"--eliminate-dead-branches", "--cfg-cleanup", "--merge-blocks"},
      {"--inline-entry-points-exhaustive", "--eliminate-dead-functions", "--merge-blocks"},
      {"--eliminate-local-single-block", "--eliminate-local-single-store", "--eliminate-dead-code-aggressive"},
      {"--eliminate-dead-code-aggressive"},
      {"--remove-unused-interface-variables", "--eliminate-dead-variables", "--eliminate-dead-const"}};
  return all;
}

// Every edit must go down in this order, so that shrinking ends.
bool is_smaller(const std::string& one, const std::string& other) {
  return one.size() != other.size() ? one.size() < other.size() : one < other;
}

void cut_in_half(Buffer& buffer) {
  buffer.bytes.resize(buffer.bytes.size() / 32 * 16);
  for (Check& check : buffer.checks) {
    const size_t last = buffer.bytes.size() - bytes_of(check.expected.ideal.type);
    std::ranges::replace_if(check.addresses.values, [&](size_t at) { return at > last; }, nowhere);
  }
}

class Shrinker {
 public:
  Shrinker(Bundle failing, const Shrinking& shrinking) : best_(std::move(failing)), shrinking_(&shrinking) {
    const FlatSource flat = flat_source(best_.pipeline, best_.spirv, best_.glsl);
    text_ = flat.text;
    is_glsl_ = flat.is_glsl;
    best_.glsl = is_glsl_ ? text_ : "";
  }

  bool run() && {
    for (size_t before = SIZE_MAX; before != steps_ && !shrinking_->wants_to_stop();) {
      before = steps_;
      simplify_pipeline();
      if (!is_glsl_) clean_up();
      // The bolder edits go on until they find nothing, since each of theirs spares many of the others.
      sweep(statement_edits);
      if (steps_ == before) sweep(is_glsl_ ? expression_edits : instruction_edits);
      if (steps_ == before) cut_buffers();
    }
    return !shrinking_->wants_to_stop();
  }

 private:
  bool take(const std::function<void(Bundle&)>& change) {
    if (shrinking_->wants_to_stop()) return false;
    Bundle candidate = best_;
    change(candidate);
    if (!shrinking_->still_fails(candidate)) return false;
    best_ = std::move(candidate);
    ++steps_;
    return true;
  }

  bool take_text(const std::string& text) {
    if (!is_smaller(text, text_) || !tried_.insert(std::hash<std::string>()(text)).second) return false;
    // coopcheck would compile it without that line, but glslang's own program would not.
    if (text_.starts_with("#version") && !text.starts_with("#version")) return false;
    const uint32_t version = best_.pipeline.spirv_minor_version;
    Spirv module;
    try {
      module = is_glsl_ ? compile_glsl(text, {}, version) : assemble(text, {}, version);
      validate(module, true);
    } catch (const SuiteError&) {
      return false;
    }
    // Such as a function without a return. Whoever gets the shader would take it for the cause.
    if (count_unwritten_reads(module) > count_unwritten_reads(best_.spirv)) return false;
    const bool is_taken = take([&](Bundle& bundle) {
      bundle.pipeline.shader = "edited";
      bundle.pipeline.defines.clear();
      bundle.spirv = module;
      if (is_glsl_) bundle.glsl = text;
    });
    if (is_taken) text_ = text;
    return is_taken;
  }

  // From the end, since a statement can go only once nothing reads what it wrote.
  void sweep(EditFinder find) {
    for (size_t limit = SIZE_MAX; !shrinking_->wants_to_stop();) {
      std::vector<TextEdit> edits = find(text_);
      std::erase_if(edits, [&](const TextEdit& edit) { return edit.end > limit; });
      std::ranges::stable_sort(edits, {}, [](const TextEdit& edit) { return std::pair(~edit.end, edit.begin); });
      const auto taken = std::ranges::find_if(edits, [&](const TextEdit& edit) {
        return !shrinking_->wants_to_stop() && take_text(edit.applied_to(text_));
      });
      if (taken == edits.end()) return;
      limit = taken->begin + taken->with.size();
    }
  }

  void clean_up() {
    for (const std::vector<std::string>& passes : clean_ups()) {
      try {
        take_text(disassemble(after_passes(best_.spirv, passes)));
      } catch (const SuiteError&) {
        continue;
      }
    }
  }

  void simplify_pipeline() {
    const Pipeline pipeline = best_.pipeline;
    if (pipeline.route != Route::pipeline) take([](Bundle& x) { x.pipeline.route = Route::pipeline; });
    for (const Feature feature : pipeline.features.without(features_enabled({Enabled::always})).list()) {
      take([&](Bundle& x) { x.pipeline.features = x.pipeline.features.without({feature}); });
    }
    for (const auto& constant : pipeline.specialization) {
      take([&](Bundle& x) { x.pipeline.specialization.erase(constant.first); });
    }
    for (size_t axis = 0; axis < 3; ++axis) {
      while (best_.dispatch.workgroups.at(axis) > 1 && take([&](Bundle& x) { x.dispatch.workgroups.at(axis) /= 2; }))
        continue;
    }
  }

  void cut_buffers() {
    for (size_t i = 0; i < best_.dispatch.buffers.size(); ++i) {
      while (best_.dispatch.buffers[i].bytes.size() >= 32 &&
             take([&](Bundle& x) { cut_in_half(x.dispatch.buffers[i]); }))
        continue;
    }
  }

  Bundle best_;
  const Shrinking* shrinking_;
  std::string text_;
  bool is_glsl_ = false;
  size_t steps_ = 0;
  std::unordered_set<size_t> tried_;
};

}  // namespace

std::string text_of(const Bundle& bundle) { return flat_source(bundle.pipeline, bundle.spirv, bundle.glsl).text; }

bool shrink(Bundle failing, const Shrinking& shrinking) { return Shrinker(std::move(failing), shrinking).run(); }

}  // namespace coopcheck
