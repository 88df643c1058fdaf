#include <gtest/gtest.h>

/// Ends with 77, which ctest shows as skipped, only if every test was. A pattern in the output could hide a failure.
int main(int argc, char** argv) {
  testing::InitGoogleTest(&argc, argv);
  if (RUN_ALL_TESTS() != 0) return 1;
  const testing::UnitTest& tests = *testing::UnitTest::GetInstance();
  return tests.skipped_test_count() > 0 && tests.successful_test_count() == 0 ? 77 : 0;
}
