#include <inja/inja.hpp>

#include "reports/formats/page_data.hpp"

namespace coopcheck {

std::string html_of(const CapabilityMatrix& matrix, const RunRecord& record, std::span<const Assessment> devices) {
  const std::map<std::string, std::string_view> files{
#include "page.inc"
  };
  inja::Environment environment;
  environment.set_html_autoescape(true);
  environment.set_lstrip_blocks(true);
  environment.set_search_included_templates_in_files(false);
  environment.set_include_callback(
      [&](const auto& /*folder*/, const std::string& name) { return environment.parse(files.at(name)); });
  return environment.render(files.at("index.html"), page_data_of(matrix, record, devices));
}

}  // namespace coopcheck
