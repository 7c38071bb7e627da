#include <gtest/gtest.h>

#include "framework/model/errors.hpp"
#include "reference/reduction.hpp"
#include "reference/tensor.hpp"

namespace coopcheck::tensor_test {
namespace {

// The expected values were worked out on paper, for a 16×16 matrix.
TensorElement at(uint32_t row, uint32_t column, const TensorLayout& layout, const std::optional<TensorView>& view = {},
                 bool is_load = true) {
  return locate_elements(layout, view, 16, 16, is_load)(row, column);
}

TensorLayout sliced(int32_t row, int32_t column, ClampMode mode = ClampMode::undefined) {
  return {mode, {{1, 20, 24, row, 16}, {1, 24, 1, column, 16}}};
}

TEST(Tensor, SlicesAndViews) {
  EXPECT_EQ(at(3, 5, sliced(2, 4)).index, (5 * 24) + 9);
  EXPECT_EQ(at(3, 5, sliced(2, 4), TensorView{{1, 0}}).index, (7 * 24) + 7);
  const TensorView clipped{.permutation = {0, 1}, .clip_row = 1, .clip_rows = 8, .clip_column = 2, .clip_columns = 8};
  EXPECT_EQ(at(3, 5, sliced(2, 4), clipped).index, (3 * 24) + 7);
  EXPECT_EQ(at(3, 10, sliced(2, 4), clipped).fate, Fate::clipped);
  const TensorLayout square{.axes = {{1, 16, 16, 0, 16}, {1, 16, 1, 0, 16}}};
  EXPECT_EQ(at(3, 5, square, TensorView{{1, 2, 0}, true, {4, 8, 8}, {64, 8, 1}}).index, 64 + 8 + 5);
}

TEST(Tensor, ClampsALoadAndDropsAStore) {
  EXPECT_EQ(at(0, 15, sliced(-3, 12, ClampMode::constant)).fate, Fate::outside);
  EXPECT_EQ(at(0, 15, sliced(-3, 12, ClampMode::to_edge)).index, 23);
  EXPECT_EQ(at(0, 15, sliced(-3, 12, ClampMode::repeat)).index, (17 * 24) + 3);
  EXPECT_EQ(at(0, 15, sliced(-3, 12, ClampMode::mirror)).index, (3 * 24) + 19);
  EXPECT_EQ(at(0, 15, sliced(-3, 12, ClampMode::repeat), {}, false).fate, Fate::outside);
  EXPECT_THROW(at(0, 15, sliced(-3, 12)), SuiteError);
}

TEST(Tensor, SplitsCoordinatesIntoBlocks) {
  const TensorLayout layout{.axes = {{1, 16, 2, 0, 16}, {32, 64, 1, 32, 16}}};
  EXPECT_EQ(at(3, 5, layout).index, 7);
  EXPECT_EQ(at(3, 5, layout).block[1], 1);
  EXPECT_EQ(at(3, 5, layout).in_block[1], 5);
  EXPECT_EQ(index_count(layout), 32);
}

TEST(Reduction, CombinesEachGroupIntoAResultOfAnySize) {
  Reals source(2, 4);
  source.values = {1, 2, 3, 4, 50, -60, 70, 80};
  EXPECT_EQ(reduced(source, Reduction::row, Combiner::sum, 2, 2).values, (std::vector<double>{10, 10, 140, 140}));
  EXPECT_EQ(reduced(source, Reduction::column, Combiner::max, 1, 4).values, (std::vector<double>{50, 2, 70, 80}));
  EXPECT_EQ(reduced(source, Reduction::whole, Combiner::sum, 1, 1).values, std::vector<double>{150});
  EXPECT_EQ(reduced(source, Reduction::two_by_two, Combiner::sum, 1, 2).values, (std::vector<double>{-7, 157}));
}

}  // namespace
}  // namespace coopcheck::tensor_test
