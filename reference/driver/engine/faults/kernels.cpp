// Faults that only the constructs of shipping kernels meet: specialization, staging and size.
#include "reference/driver/engine/faults/site.hpp"

namespace coopcheck::driver {

std::span<const Fault> kernel_faults() { return {}; }

}  // namespace coopcheck::driver
