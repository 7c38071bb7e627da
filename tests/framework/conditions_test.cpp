#include "framework/model/conditions.hpp"

#include <gtest/gtest.h>

namespace coopcheck {
namespace {

TEST(Conditions, AMissingParameterNeitherMeetsNorContradicts) {
  const Params params{{"form", "loop"}};
  EXPECT_TRUE(meets(params, "form=copy|l*,form!=swap,"));
  EXPECT_FALSE(contradicts(params, "form=copy|l*,form!=swap,"));
  EXPECT_TRUE(contradicts(params, "type=f16,form=copy"));
  for (const char* open : {"type=f16", "type!=f16", "form=loop,type=*"}) {
    EXPECT_FALSE(meets(params, open)) << open;
    EXPECT_FALSE(contradicts(params, open)) << open;
  }
}

}  // namespace
}  // namespace coopcheck
