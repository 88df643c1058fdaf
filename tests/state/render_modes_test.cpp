#include "viewer/state/render_modes.hpp"

#include "tests/state/views.hpp"
#include "viewer/state/captions.hpp"

namespace voxloupe {
namespace {

TEST(RenderModes, ALayerChangesAloneUntilAllAgree) {
  View view = numbered_view();
  add_layers(view, {numbered_layer()});
  const View start = view;
  set_layer_mode(view, 1, RenderMode::Iso);
  EXPECT_EQ(modes_caption(view), "Volume + Surface");
  set_layer_mode(view, 1, RenderMode::Dvr);
  EXPECT_TRUE(view == start);

  set_layer_mode(view, 0, RenderMode::Mip);
  EXPECT_EQ(modes_caption(view), "MIP + Volume");
  set_layer_mode(view, 1, RenderMode::Mip);
  add_layers(view, {numbered_layer()});
  EXPECT_EQ(modes_caption(view), "MIP");
}

TEST(RenderModes, TheLastOfAListServesTheRestAndHiddenLayersDoNotCount) {
  View view = numbered_view();
  add_layers(view, {numbered_layer(), numbered_layer()});
  set_layer_mode(view, 2, RenderMode::Iso);
  set_modes(view, std::array{RenderMode::Dvr, RenderMode::Mip});
  EXPECT_EQ(visible_modes(view), (std::vector{RenderMode::Dvr, RenderMode::Mip}));
  view.scene.layers[0].visible = false;
  EXPECT_EQ(visible_modes(view), std::vector{RenderMode::Mip});
}

}  // namespace
}  // namespace voxloupe
