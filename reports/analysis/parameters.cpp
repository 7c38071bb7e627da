#include "reports/analysis/parameters.hpp"

#include "framework/files/text.hpp"

namespace coopcheck {

Params params_of(const Result& result) {
  if (!result.params.empty()) return result.params;
  Params params;
  const std::vector<std::string_view> parts = split(result.name, '/');
  for (size_t i = 1; i < parts.size(); ++i) {
    const std::vector<std::string_view> fields = split(parts[i], '_');
    const auto has_size_at = [&](size_t at) {
      return at < fields.size() && fields[at].find('x') != std::string_view::npos &&
             fields[at].find_first_not_of("0123456789x") == std::string_view::npos;
    };
    params.emplace_back(has_size_at(4) ? "entry" : (has_size_at(2) ? "type" : std::to_string(i)), parts[i]);
  }
  return params;
}

}  // namespace coopcheck
