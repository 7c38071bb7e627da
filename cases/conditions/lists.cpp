#include "cases/conditions/lists.hpp"

#include <fmt/format.h>

#include "cases/support/family.hpp"

namespace coopcheck {
namespace {

Flow flow_at(uint32_t turn) { return static_cast<Flow>(turn % flow_count); }
NumberSource number_at(uint32_t turn) { return static_cast<NumberSource>(turn % number_source_count); }

// Each condition cycles with its own period, so that twenty lists show every pair, and all of them every three.
void add_transfer_sites(SiteList& list, const Subject& subject, Action action, uint32_t part) {
  const bool stores = TestSite{action}.stores();
  Random random(fmt::format("{}/{}/{}", name_of(subject.type), part, stores), 0);
  for (uint32_t i = 0; i < number_source_count; ++i) {
    const uint32_t turn = part + (11 * i);
    TestSite site{.action = action,
                  .flow = flow_at(turn),
                  .numbers = {number_at(i)},
                  .memory = memories.at(turn % memories.size()),
                  .tile = (stores ? memory_tiles / 2 : 0) + (i / 3)};
    if (stores) site.operands = {subject.source(turn % 4)};
    if (action == Action::load || action == Action::store) {
      site.numbers.push_back(number_at(i + 1 + (part / 4)));
      site.layout = layouts.at(random.below(layouts.size()));
    }
    list.sites.push_back(site);
  }
}

void add_in_each_flow(SiteList& list, const Subject& subject, TestSite site, uint32_t part) {
  for (uint32_t i = 0; i < flow_count; ++i) {
    site.flow = flow_at(i);
    site.operands = {subject.source(part + i)};
    if (site.action == Action::binary) site.operands.push_back(subject.source(part + i + 2));
    list.sites.push_back(site);
  }
}

// SPIR-V takes the signedness from the opcode. Only a result must be unsigned if its opcode is.
std::vector<uint32_t> binary_opcodes(Component type) {
  using namespace opcode;
  if (is_float(type)) return {f_add, f_sub, f_mul, f_div};
  return is_signed_integer(type) ? std::vector{i_add, i_sub, i_mul, s_div}
                                 : std::vector{i_add, i_sub, i_mul, s_div, u_div};
}

std::vector<uint32_t> conversion_opcodes(Component from, Component to) {
  using namespace opcode;
  if (is_integer(from) && is_float(to)) return {s_to_f, u_to_f};
  if (is_float(to) || is_signed_integer(to)) return {conversion_opcode(from, to)};
  if (is_float(from)) return {f_to_s, f_to_u};
  return bytes_of(from) == bytes_of(to) ? std::vector{conversion_opcode(from, to)} : std::vector{s_convert, u_convert};
}

}  // namespace

std::vector<Subject> subjects_of(const std::vector<Entry>& entries, FeatureSet features) {
  std::vector<Subject> subjects;
  for (const MatrixType& type : matrix_types(entries)) {
    Subject subject{.type = type, .features = features};
    for (const Entry& entry : entries) {
      // An 8-bit float has no room for the product's half.
      const bool gives_it = entry.result_type() == type && !is_float8(entry.c) && !is_float8(entry.result);
      if (gives_it && (!subject.product || entry < *subject.product)) subject.product = entry;
    }
    subjects.push_back(subject);
  }
  // The first of each kind is sampled, and a compiler's time grows with the elements that one invocation holds.
  std::ranges::stable_sort(subjects, {}, [](const Subject& subject) {
    return std::pair{subject.type.scope, subject.type.elements() / std::max(subject.type.invocations, 1U)};
  });
  return subjects;
}

bool SiteLists::is_wanted(const std::string& kind, const Subject& subject) {
  const MatrixType& type = subject.type;
  const std::string shapeless = fmt::format("{}/{}/{}/{}/{}", kind, name_of(type.component), name_of(type.use),
                                            type.scope == Scope::workgroup, subject.sources());
  const std::string exact =
      fmt::format("{}/{}/{}", kind, name_of(type), subject.product ? name_of(*subject.product) : "");
  return seen_.insert(exact).second && sampled(*cases_, seen_.insert(shapeless).second);
}

void SiteLists::add_transfers(const Subject& subject, Action load, Action store) {
  const std::string name = load == Action::load ? "transfers" : "tensors";
  if (memory_bytes(subject.type) > shared_memory_for(*device_, subject.type.scope) || !is_wanted(name, subject)) return;
  for (uint32_t part = 0; part < 20; ++part) {
    SiteList& list = lists_.emplace_back(subject.list(numbered(name, part)));
    for (const Action action : {load, store}) add_transfer_sites(list, subject, action, part);
  }
}

void SiteLists::add_elements(const Subject& subject) {
  if (!is_wanted("elements", subject)) return;
  const Component type = subject.type.component;
  // Five flows and six sources have no common factor, so thirty turns show each pair.
  const auto fills = static_cast<uint32_t>(ceil_divide(flow_count * number_source_count, subject.sources()));
  for (uint32_t part = 0; part < subject.sources(); ++part) {
    SiteList& list = lists_.emplace_back(subject.list(numbered("elements", part)));
    for (uint32_t turn = part * fills; turn < (part + 1) * fills; ++turn)
      list.sites.push_back({.action = Action::fill, .flow = flow_at(turn), .numbers = {number_at(turn)}});
    add_in_each_flow(list, subject, {Action::components}, part);
    if (!has_arithmetic(type)) continue;
    add_in_each_flow(list, subject, {Action::scale}, part);
    add_in_each_flow(list, subject, {Action::unary, {}, is_float(type) ? opcode::f_negate : opcode::s_negate}, part);
    // Two operands show every source in two lists.
    if (part >= 2) continue;
    for (const uint32_t code : binary_opcodes(type)) add_in_each_flow(list, subject, {Action::binary, {}, code}, part);
  }
}

void SiteLists::add_multiplies(const Entry& entry, FeatureSet features) {
  const Subject subject{entry.c_type(), entry, features};
  const std::string kind =
      fmt::format("multiplies/{}/{}/{}", name_of(entry.a), name_of(entry.b), name_of(entry.result));
  if (is_float8(entry.c) || is_float8(entry.result) || !is_wanted(kind, subject)) return;
  const std::array addends{MatrixSource::constant,
                           entry.c == entry.result ? MatrixSource::multiplied : MatrixSource::loaded};
  for (uint32_t part = 0; part < addends.size(); ++part) {
    SiteList& list = lists_.emplace_back(subject.list(numbered("multiplies", part)));
    list.result = entry.result_type();
    for (uint32_t i = 0; i < flow_count; ++i)
      list.sites.push_back({Action::multiply, flow_at(i), 0, {addends.at((part + i) % addends.size())}});
  }
}

void SiteLists::add_unary(const std::string& name, const Subject& from, const MatrixType& to,
                          const std::vector<TestSite>& sites) {
  if (!is_wanted(name, from)) return;
  SiteList whole = from.list(name + "all");
  whole.result = to;
  for (uint32_t part = 0; part < from.sources(); ++part) {
    SiteList& list = lists_.emplace_back(from.list(numbered(name, part)));
    list.result = to;
    for (const TestSite& site : sites) add_in_each_flow(list, from, site, part);
    std::ranges::copy(list.sites, std::back_inserter(whole.sites));
  }
  lists_.push_back(std::move(whole));
}

void SiteLists::add_conversions(const Subject& from, const MatrixType& to) {
  std::vector<TestSite> sites;
  for (const uint32_t code : conversion_opcodes(from.type.component, to.component))
    sites.push_back({Action::unary, {}, code});
  add_unary(fmt::format("to_{}_", name_of(to.component)), from, to, sites);
}

void SiteLists::add_own(const Subject& subject) {
  add_transfers(subject, Action::load, Action::store);
  add_elements(subject);
}

void add_listed(SiteLists& lists, const Capabilities& device) {
  const std::vector<Entry> entries = distinct_entries(device);
  const std::vector<Subject> subjects = subjects_of(entries);
  for (const Subject& subject : subjects) {
    lists.add_own(subject);
    for (const Subject& other : subjects) {
      MatrixType converted = subject.type;
      converted.component = other.type.component;
      if (converted == other.type && converted != subject.type) lists.add_conversions(subject, converted);
    }
  }
  for (const Entry& entry : entries) lists.add_multiplies(entry, {});
}

}  // namespace coopcheck
