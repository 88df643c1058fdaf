#include "viewer/state/measuring.hpp"

#include "tests/state/views.hpp"

namespace voxloupe {
namespace {

TEST(Measuring, ThreeClicksMakeAnAngleAndPutTheToolDown) {
  Workspace workspace{numbered_view()};
  choose_tool(workspace, Tool::Angle);
  for (const glm::dvec3 point : {glm::dvec3(2, 0, 0), {0, 0, 0}, {0, 0, 0}, {-1, 0, 1}}) place_point(workspace, point);
  ASSERT_EQ(workspace.view.measurements.size(), 1U);
  EXPECT_EQ(measurement_text({}, workspace.view.measurements[0]), "135.0°");
  EXPECT_EQ(workspace.tool, Tool::Crosshair);
}

TEST(Measuring, UnknownUnitsAreNeverMillimetres) {
  const Measurement ruler{{{0, 0, 0}, {3, 4, 0}}};
  EXPECT_EQ(measurement_text({.unit = "um"}, ruler), "5.0 µm");
  EXPECT_EQ(measurement_text({}, ruler), "5.0 voxels");
}

TEST(Measuring, TheTableQuotesNamesAndKeepsEveryDigitOfALabel) {
  const std::vector<glm::dvec3> points{{0, 0, 0}, {3, 4, 0}};
  const std::vector<ProfileColumn> columns{{"a,\"b\"", {4000000001, NAN}}};
  EXPECT_EQ(profile_csv({.unit = "mm"}, points, columns),
            "\"distance (mm)\",x,y,z,\"a,\"\"b\"\"\"\n0,0,0,0,4000000001\n5,3,4,0,nan\n");
}

TEST(Measuring, ANameIsNeverAFormula) {
  const std::vector<glm::dvec3> points{{0, 0, 0}};
  for (const std::string name : {"=1+1", "+x", "-x", "@x", "\tx"}) {
    const std::vector<ProfileColumn> columns{{name, {-2}}};
    EXPECT_EQ(profile_csv({.unit = "mm"}, points, columns), "\"distance (mm)\",x,y,z,\"'" + name + "\"\n0,0,0,0,-2\n");
  }
}

}  // namespace
}  // namespace voxloupe
