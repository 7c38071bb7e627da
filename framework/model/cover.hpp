#pragma once

#include <cstdint>
#include <limits>
#include <vector>

// The one sampler behind the tiers: a greedy set cover with costs.
namespace coopcheck {

// Something that a tier can take, such as a pipeline.
struct Offer {
  std::vector<uint64_t> shows;  // A distinct number for each thing that it tests.
  double cost = 1;
};

inline constexpr double any_price = std::numeric_limits<double>::infinity();

// Takes more offers, the best bargain first, while one costs at most `price` for each thing that no taken offer shows.
// Of equal bargains it takes the earlier. At `any_price`, the taken offers end up showing all that any offer does.
void take_offers(const std::vector<Offer>& offers, double price, std::vector<bool>& taken);

}  // namespace coopcheck
