#pragma once

#include "cases/conditions/sites.hpp"

// The lists of sites that khr.conditions and nv2.conditions choose from.
namespace coopcheck {

// A matrix type, and a multiply that gives it if there is one.
struct Subject {
  MatrixType type;
  std::optional<Entry> product;
  FeatureSet features;

  [[nodiscard]] uint32_t sources() const { return product ? 4 : 3; }
  [[nodiscard]] MatrixSource source(uint32_t turn) const { return static_cast<MatrixSource>(turn % sources()); }
  // With no sites yet.
  [[nodiscard]] SiteList list(std::string name) const { return {std::move(name), type, type, product, features}; }
};

// The smallest come first.
std::vector<Subject> subjects_of(const std::vector<Entry>& entries, FeatureSet features = {});

// Collects lists. The sample has one shape for each kind of list, since the shape is no condition.
class SiteLists {
 public:
  SiteLists(const Capabilities& device, const Cases& cases) : device_(&device), cases_(&cases) {}

  void add_transfers(const Subject& subject, Action load, Action store);
  void add_elements(const Subject& subject);
  void add_multiplies(const Entry& entry, FeatureSet features);
  void add_conversions(const Subject& from, const MatrixType& to);
  // Each of `sites`, which have one operand, in each flow: a list for each way to pair flows with sources, and one of
  // all.
  void add_unary(const std::string& name, const Subject& from, const MatrixType& to,
                 const std::vector<TestSite>& sites);
  // What KHR offers for one type.
  void add_own(const Subject& subject);

  std::vector<SiteList> take() { return std::exchange(lists_, {}); }

 private:
  bool is_wanted(const std::string& kind, const Subject& subject);

  const Capabilities* device_;
  const Cases* cases_;
  std::set<std::string> seen_;
  std::vector<SiteList> lists_;
};

// For the KHR list of entries.
void add_listed(SiteLists& lists, const Capabilities& device);
// What NV2 adds to those.
void add_nv2(SiteLists& lists, const Capabilities& device);

}  // namespace coopcheck
