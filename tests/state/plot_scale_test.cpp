#include <gtest/gtest.h>

#include "viewer/state/loupe.hpp"
#include "viewer/state/plot_scale.hpp"

namespace voxloupe {
namespace {

TEST(PlotScale, TurnsLogarithmicOnlyForABlowUp) {
  const PlotScale calm(std::array{std::vector<double>{0, 1, NAN, 10}});
  EXPECT_FALSE(calm.is_logarithmic());
  EXPECT_DOUBLE_EQ(calm.place(5), 0.5);

  const PlotScale wild(std::array{std::vector<double>{1e-3, 1e20, -1e300, HUGE_VAL}});
  EXPECT_NEAR(wild.place(1e20) - wild.place(1e10), wild.place(-1e100) - wild.place(-1e110), 1e-12);
  EXPECT_GT(wild.place(-1e300), 0);
  EXPECT_LT(wild.place(1e20), 1);
  const std::vector<double> ticks = wild.ticks(5);
  EXPECT_TRUE(ticks.size() >= 3 && ticks.size() <= 6);
}

TEST(PlotScale, TicksAreRound) { EXPECT_EQ(axis_ticks({-3, 47}, 4), (std::vector<double>{0, 20, 40})); }

TEST(ShortNumbers, TakeFewLetters) {
  EXPECT_EQ(short_number_text(1.234e-7, 2), "1.2e-7");
  EXPECT_EQ(short_number_text(-3e-9, 3), "-3e-9");
  EXPECT_EQ(short_number_text(0.000123, 2), "1.2e-4");
  EXPECT_EQ(short_number_text(0.25, 2), "0.25");
  EXPECT_EQ(short_number_text(9.99e20, 2), "1e21");
  EXPECT_EQ(short_number_text(1000, 2), "1000");
}

}  // namespace

}  // namespace voxloupe
