#include "cli/check/examination.hpp"

#include <fmt/ranges.h>

#include <algorithm>

#include "cli/check/ways.hpp"
#include "framework/judge/judge.hpp"
#include "framework/judge/soundness.hpp"
#include "framework/model/errors.hpp"
#include "framework/os/parallel.hpp"
#include "framework/shader/user_module.hpp"
#include "reference/driver/engine/violation.hpp"

namespace coopcheck {
namespace {

// Of a run that has not ended.
Finding diagnosis_of(const Interpreted& run, const Way& way, const Spirv& module) {
  if (!run.diagnosis)
    return no_verdict(
        fmt::format("the shader does not end within --timeout, with {}; it may never end", way.in_words()));
  const driver::Diagnosis& diagnosis = *run.diagnosis;
  if (run.lacks_feature)
    return {exit_code::nothing_ran, "UNSUPPORTED: the device lacks a feature: " + diagnosis.message};
  if (diagnosis.rule == driver::rule::not_implemented)
    return no_verdict("coopcheck cannot interpret the shader\n" + diagnosis.message);
  const std::string place = diagnosis.word == 0 ? "" : source_line_at(module, diagnosis.word);
  return {exit_code::faulty_shader, fmt::format("THE SHADER IS AT FAULT, with {}\n{}{}", way.in_words(),
                                                place.empty() ? "" : place + ": ", diagnosis.what())};
}

bool meets(const Contents& contents, const Dispatch& expected) {
  return judge_ranges(expected, contents).status == Status::pass;
}

}  // namespace

std::span<const std::string_view> allowable_rules() {
  static constexpr auto rules = std::to_array<std::string_view>(
      {driver::rule::data_race, driver::rule::tensor_addressing, driver::rule::undefined_value,
       driver::rule::undefined_arithmetic, "VUID-RuntimeSpirv-OpCooperativeMatrixLoadKHR-08986",
       "VUID-RuntimeSpirv-PhysicalStorageBuffer64-06315"});
  return rules;
}

Examination::Examination(Bundle bundle, const Capabilities& device, Terms terms)
    : bundle_(std::move(bundle)),
      device_(&device),
      terms_(std::move(terms)),
      interpreter_(bundle_, device, terms_.fingerprint, terms_.timeout_seconds, terms_.locations) {
  bundle_.rule = agreement_rule;
  bundle_.inspected = bundle_.recorded = false;
  bundle_.dispatch.inspect = nullptr;
  objection_ = examine();
}

Finding Examination::examine() {
  const Way usual{.watches_buffers = terms_.watches_buffers,
                  .tracking = terms_.accepts ? tracking_ : driver::Tracking::none,
                  .keeps_halves = true};
  Interpreted first = interpreter_.start(usual, terms_.most_work, terms_.least_sample);
  if (!first.has_ended()) return diagnosis_of(first, usual, bundle_.spirv);
  allowed_ = first.allowed;
  has_atomics_ = first.observed.has_atomics;
  has_harmful_race_ = first.observed.has_harmful_race;
  plain_ = std::move(first.contents);

  Interpreted tracked =
      terms_.accepts ? std::move(first) : interpreter_.run({.tracking = tracking_, .keeps_halves = true});
  if (!tracked.has_ended()) return no_verdict("the bounds of the results cannot be found within --timeout");
  // A run that lost track of its bounds may have stopped short of faults and stores.
  if (terms_.accepts && tracked.observed.lost_track != driver::Open::no) {
    Interpreted plain = interpreter_.run({.watches_buffers = terms_.watches_buffers});
    if (!plain.has_ended()) return diagnosis_of(plain, usual, bundle_.spirv);
    plain_ = std::move(plain.contents);
  }
  take(std::move(tracked));
  if (terms_.accepts && !terms_.tolerance && terms_.accepts(bundle_.dispatch)) return objection_to_coverage();
  std::vector<Departure> departures;
  if (Finding finding = find_departures(departures); finding.code != exit_code::success) return finding;
  // Only now is it known that the order of atomics matters.
  if (!departures.empty() && has_atomics_) {
    tracking_ = driver::Tracking::atomics_open;
    if (tracked = interpreter_.run({.tracking = tracking_, .keeps_halves = true}); tracked.has_ended())
      take(std::move(tracked));
  }
  // Another layout or subgroup size may give a sum another order.
  std::erase_if(departures, [&](Departure& each) {
    each.way.tracking = tracking_;
    return meets(each.contents, bundle_.dispatch) || overlap(elements_, interpreter_.run(each.way).elements);
  });
  if (!departures.empty()) return blame(departures);
  // The user's tolerance is for the driver. Whether the shader is sound does not depend on it.
  if (terms_.tolerance) take(bounded({}).value_or(Interpreted{.elements = elements_}));
  return objection_to_coverage();
}

Finding Examination::find_departures(std::vector<Departure>& departures) {
  const std::vector<Way> ways = ways_that_move_data(bundle_, *device_, terms_.watches_buffers);
  std::vector<Interpreted> runs(ways.size());
  in_parallel(ways.size(), terms_.jobs, [&](size_t i) {
    runs[i] = interpreter_.run(ways[i]);
    if (runs[i].has_ended() && meets(runs[i].contents, bundle_.dispatch)) runs[i].contents.clear();
  });
  for (size_t i = 0; i < ways.size(); ++i) {
    if (runs[i].was_stopped && interpreter_.has_buffer_atomics()) {
      add_distinct(notes_,
                   std::string("It waits for ever if its workgroups start in another order, which Vulkan allows."));
    } else if (!runs[i].has_ended()) {
      for (const Way& part : parts_of(ways[i])) {
        const Interpreted alone = runs[i].diagnosis ? interpreter_.run(part) : Interpreted{};
        if (alone.diagnosis) return diagnosis_of(alone, part, bundle_.spirv);
      }
      return diagnosis_of(runs[i], ways[i], bundle_.spirv);
    }
    allowed_.merge(runs[i].allowed);
    has_harmful_race_ = has_harmful_race_ || runs[i].observed.has_harmful_race;
    if (!runs[i].contents.empty()) departures.push_back({ways[i], std::move(runs[i].contents)});
  }
  return {};
}

Finding Examination::blame(const std::vector<Departure>& departures) {
  if (has_harmful_race_) return no_verdict("the race that is allowed changes the result");
  std::vector<Way> culprits;
  std::string example;
  for (const Departure& each : departures) {
    const size_t before = culprits.size();
    for (Way part : parts_of(each.way)) {
      part.tracking = driver::Tracking::none;
      const Interpreted alone = interpreter_.run(part);
      if (!alone.has_ended() || meets(alone.contents, bundle_.dispatch)) continue;
      if (example.empty()) example = judge_ranges(bundle_.dispatch, alone.contents).message;
      culprits.push_back(part);
    }
    if (culprits.size() == before) culprits.push_back(each.way);
    if (example.empty()) example = judge_ranges(bundle_.dispatch, each.contents).message;
  }
  if (has_atomics_ && std::ranges::all_of(culprits, only_reorders))
    return no_verdict("the order of atomics leaves the result open");
  depends_on_layout_ = true;
  std::string names;
  for (const Way& way : culprits) names += "\n  " + way.in_words();
  // Its guesses at a driver's mistake do not apply here.
  const size_t start = example.find('\n') + 1;
  return {exit_code::faulty_shader,
          fmt::format(
              "THE SHADER IS AT FAULT: its result depends on what the specification leaves open.\nIt differs with:{}\n"
              "With the first of these, {}",
              names, example.substr(start, example.find('\n', start) - start))};
}

std::optional<Interpreted> Examination::bounded(Way way) const {
  way.tracking = tracking_;
  way.watches_buffers = false;
  Interpreted run = interpreter_.run(way);
  if (!run.has_ended()) return std::nullopt;
  if (terms_.tolerance) apply(*terms_.tolerance, run.elements);
  return run;
}

void Examination::take(Interpreted run) {
  elements_ = std::move(run.elements);
  ignores_the_rest_ = !sample().empty() || run.observed.lost_track != driver::Open::no;
  // Vulkan need not keep an infinity. But a driver that has kept all of them, as in a mask, agrees there.
  if (std::optional<Elements> stricter = terms_.accepts ? with_infinities(elements_) : std::nullopt) {
    expect(*stricter, ignores_the_rest_, bundle_.dispatch);
    if (terms_.accepts(bundle_.dispatch)) elements_ = std::move(*stricter);
  }
  expect(elements_, ignores_the_rest_, bundle_.dispatch);
  coverage_ = coverage_of(elements_, bundle_.dispatch, plain_, run.observed.lost_track);
}

Finding Examination::objection_to_coverage() const {
  // An application has its reasons to write zeros, or nothing.
  if (coverage_.empty() && !(terms_.accepts && sample().empty()))
    return no_verdict(sample().empty() ? "with this data, the shader writes nothing"
                                       : "the sampled workgroups write nothing");
  for (const Judged& each : coverage_) {
    if (each.is_too_little()) return no_verdict("too little of a buffer can be judged\n" + each.in_words());
  }
  try {
    if (!terms_.accepts) require_sound(bundle_.dispatch);
  } catch (const SuiteError&) {
    return no_verdict("with this data, a driver that wrote nothing, or only zeros, would pass");
  }
  return {};
}

std::string Examination::account() const {
  std::vector<std::string> lines;
  lines.reserve(allowed_.size());
  for (const auto& [rule, message] : allowed_) lines.push_back(fmt::format("Allowed: {}: {}", rule, message));
  if (const size_t size = sample().size()) {
    lines.push_back(
        fmt::format("{} of {} workgroups were sampled. Faults, races and stray writes were sought only in those.", size,
                    interpreter_.workgroups()));
  } else if (ignores_the_rest_) {
    lines.emplace_back("Stray writes were not sought, since it is open where the shader stores.");
  }
  lines.insert(lines.end(), notes_.begin(), notes_.end());
  for (const Judged& each : coverage_) lines.push_back(each.in_words());
  return fmt::to_string(fmt::join(lines, "\n"));
}

// Where flushing would change most of the results, a driver that has most of them right has not flushed.
bool Examination::has_kept_halves(const Accepts& accepts) {
  const std::optional<Interpreted> flushed = bounded({{"flush_subnormals"}});
  if (!flushed || std::ranges::none_of(coverage_of(flushed->elements, bundle_.dispatch, plain_, driver::Open::no),
                                       &Judged::is_too_little))
    return false;
  constexpr ptrdiff_t parts = 16;
  ptrdiff_t right = 0;
  for (ptrdiff_t part = 0; part < parts; ++part) {
    Elements some;
    for (const std::vector<Element>& all : elements_)
      some.emplace_back(all.begin() + std::ssize(all) * part / parts,
                        all.begin() + (std::ssize(all) * (part + 1) + parts - 1) / parts);
    expect(some, true, bundle_.dispatch);
    right += accepts(bundle_.dispatch) ? 1 : 0;
  }
  return right >= parts * 3 / 4;
}

bool Examination::excuse(const Accepts& accepts) {
  if (terms_.tolerance) return false;
  const bool keeps_halves = has_kept_halves(accepts);
  const Elements own = elements_;
  const bool ignored_the_rest = ignores_the_rest_;
  Elements widest = own;
  const auto passes = [&](const Elements& elements, bool ignores_the_rest) {
    expect(elements, ignores_the_rest, bundle_.dispatch);
    return accepts(bundle_.dispatch);
  };
  std::vector<Way> ways = ways_that_round(bundle_);
  std::ranges::copy(ways_that_move_data(bundle_, *device_, false), back_inserter(ways));
  for (Way& way : ways) {
    way.keeps_halves = keeps_halves;
    if (keeps_halves && way.variations == std::vector<std::string_view>{"flush_subnormals"}) continue;
    std::optional<Interpreted> run = bounded(way);
    if (!run) continue;
    widen(widest, run->elements);
    if (!passes(run->elements, ignored_the_rest || run->observed.lost_track != driver::Open::no)) continue;
    take(std::move(*run));
    notes_.push_back("The driver computes as with " + way.in_words() + ".");
    objection_ = objection_to_coverage();
    return true;
  }
  if (passes(widest, ignored_the_rest)) expect(own, ignored_the_rest, bundle_.dispatch);
  return false;
}

void Examination::cover_all_sums() {
  Interpreted widest{.elements = elements_};
  for (const Way& way : ways_that_round(bundle_)) {
    if (const std::optional<Interpreted> run = bounded(way)) widen(widest.elements, run->elements);
  }
  if (ignores_the_rest_) widest.observed.lost_track = driver::Open::branch;
  take(std::move(widest));
  objection_ = objection_to_coverage();
}

Finding Examination::objection_to_own_values(const Bundle& bundle, const Dispatch& own, const Capabilities& device,
                                             const Terms& terms) {
  Interpreter interpreter(bundle, device, {}, terms.timeout_seconds);
  std::vector<Way> ways = ways_that_round(bundle);
  std::ranges::copy(ways_that_move_data(bundle, device, terms.watches_buffers), back_inserter(ways));
  ways.insert(ways.begin(), {.watches_buffers = terms.watches_buffers});
  for (const Way& way : ways) {
    const Interpreted run = &way == ways.data() ? interpreter.start(way, UINT64_MAX, 0) : interpreter.run(way);
    if (!run.has_ended()) return diagnosis_of(run, way, bundle.spirv);
    if (!meets(run.contents, own))
      return {exit_code::faulty_shader, "THE SHADER IS AT FAULT: it misses its expected values with " + way.in_words()};
  }
  return {};
}

}  // namespace coopcheck
