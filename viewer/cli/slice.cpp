#include "core/engine/slice.hpp"

#include "core/io/paths.hpp"
#include "core/io/save.hpp"
#include "viewer/cli/figure_flags.hpp"
#include "viewer/cli/output.hpp"
#include "viewer/cli/view_flags.hpp"

namespace voxloupe {
namespace {

class Slice {
 public:
  explicit Slice(Flags& flags) : input_(flags, Flags::Count::AtLeastOne), view_flags_(flags) {
    view_flags_.declare_sampler();
    view_flags_.declare_plane();
    view_flags_.declare_colors();
    declare_output(flags, output_, {".png", ".npy", ".mp4"},
                   "A .png, an .mp4 of a motion, or a float32 .npy of (H,W) or (H,W,C) values", Flags::Count::Required);
    figure_flags_.declare(flags);
  }

  void run() {
    const bool values = io::has_ending(output_, ".npy");
    if (values && !figure_flags_.is_plain()) misuse("an .npy holds one slice's values, and no figure; give a .png");
    figure_flags_.check(output_);
    // Values are the file's own: all channels, and filtered even where they look like labels.
    const Purpose purpose = values && !is_view(input_.files.front()) ? Purpose::Values : Purpose::Picture;
    const auto controller = input_.open(purpose, figure_flags_.known_files(output_), figure_flags_.size());
    const SliceRequest request = edited(controller->workspace());
    Engine& engine = *controller->engine()->get();
    input_.insist_on_gpu(engine, request.scene);
    if (!values) return figure_flags_.write(*controller, output_);
    std::vector<std::size_t> shape{std::size_t(request.size.y), std::size_t(request.size.x)};
    if (const int count = value_count(request.scene.layers.front()); count > 1) shape.push_back(count);
    save_npy(output_, shape, slice_values(engine, request));
  }

 private:
  SliceRequest edited(Workspace& workspace) const {
    View& view = workspace.view;
    figure_flags_.edit(view, view_flags_, input_);
    // A picture of one row or column needs only one direction.
    const bool needs_plane = (view.slice_size.x > 1 && view.slice_size.y > 1) || view.slab.thickness > 0;
    if (needs_plane && !spans_a_plane(view.plane)) misuse("--x-delta and --y-delta must not be zero or parallel");
    return {view.scene, view.plane, view.slab, view.slice_size, float(workspace.line_width)};
  }

  Input input_;
  ViewFlags view_flags_;
  FigureFlags figure_flags_{PaneId::Slice};
  std::string output_;
};

}  // namespace

Command slice_command() {
  return {
      "slice", "Draws a slice, a mosaic or a movie, or saves values",
      "voxloupe slice ct.nii.gz --center 64,64,30 --x-delta 0.25,0,0 --y-delta 0,0.2,0.1 --size 512x512 -o slice.png",
      declare<Slice>};
}

}  // namespace voxloupe
