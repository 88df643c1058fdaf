#include "core/engine/slice.hpp"

#include "core/io/save.hpp"
#include "viewer/cli/input.hpp"
#include "viewer/cli/output.hpp"
#include "viewer/cli/values.hpp"
#include "viewer/cli/view_flags.hpp"

namespace voxloupe {
namespace {

class Slice {
 public:
  explicit Slice(Flags& flags) : input_(flags, Flags::Count::AtLeastOne), view_flags_(flags) {
    view_flags_.declare_sampler();
    view_flags_.declare_plane();
    view_flags_.declare_colors();
    declare_output(flags, output_, {".png", ".npy"}, "A .png picture, or a float32 .npy of (H,W) or (H,W,C) values",
                   Flags::Count::Required);
    flags.value("--size", "WxH", "800x800 by default", [this](const std::string& text) { size_ = parse_size(text); });
  }

  void run() const {
    auto engine = input_.start_engine();
    if (has_ending(output_, ".npy")) {
      // Values are the file's own: all channels, and filtered even where they look like labels.
      const Layer layer = input_.plain_layer();
      const SliceRequest request =
          edited({.scene = {{layer}}, .plane = fitted_plane(layer.volume, Space::Texel, 2, size_)});
      std::vector<std::size_t> shape{std::size_t(size_.y), std::size_t(size_.x)};
      if (const int count = value_count(request.scene.layers.front()); count > 1) shape.push_back(count);
      save_npy(output_, shape, slice_values(*engine.get(), request));
      return;
    }
    View view = input_.first_view(size_);
    input_.select(view);
    const SliceRequest request = edited(view);
    std::vector<std::uint32_t> pixels(voxel_count({size_, 1}));
    draw_slice(*engine.get(), request, {pixels.data()});
    save_png(output_, size_, pixels);
  }

 private:
  SliceRequest edited(View view) const {
    view_flags_.apply(view);
    // A picture of one row or column needs only one direction.
    const bool needs_plane = (size_.x > 1 && size_.y > 1) || view.slab.thickness > 0;
    if (needs_plane && !spans_a_plane(view.plane)) misuse("--x-delta and --y-delta must not be zero or parallel");
    return {.scene = view.scene, .plane = view.plane, .slab = view.slab, .size = size_};
  }

  Input input_;
  ViewFlags view_flags_;
  std::string output_;
  glm::ivec2 size_{800};
};

}  // namespace

Command slice_command() {
  return {
      "slice", "Draws a slice, or saves its values",
      "voxloupe slice ct.nii.gz --center 64,64,30 --x-delta 0.25,0,0 --y-delta 0,0.2,0.1 --size 512x512 -o slice.png",
      declare<Slice>};
}

}  // namespace voxloupe
