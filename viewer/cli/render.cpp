#include "core/engine/render.hpp"

#include <algorithm>

#include "core/io/paths.hpp"
#include "core/io/save.hpp"
#include "core/support/clock.hpp"
#include "viewer/cli/figure_flags.hpp"
#include "viewer/cli/output.hpp"
#include "viewer/cli/progress_line.hpp"
#include "viewer/cli/view_flags.hpp"

namespace voxloupe {
namespace {

template <class Work>
double milliseconds_of(Work work) {
  const auto start = Clock::now();
  work();
  return milliseconds_since(start);
}

class Render {
 public:
  explicit Render(Flags& flags) : input_(flags, Flags::Count::AtLeastOne), view_flags_(flags) {
    view_flags_.declare_sampler();
    view_flags_.declare_plane();
    view_flags_.declare_colors();
    view_flags_.declare_3d();
    declare_output(flags, output_, {".png", ".npy", ".mp4"},
                   "A .png, an .mp4 of a motion, or an .npy of the linear radiance of paths", Flags::Count::Optional);
    flags.toggle("--reference", "Takes every sample and every normal, with no shortcut; much slower",
                 [this] { reference_ = true; });
    flags.toggle("--stats", "Prints the timings as JSON; -o is then optional", [this] { stats_ = true; });
    figure_flags_.declare(flags);
  }

  void run() {
    if (output_.empty() && !stats_) misuse("give -o OUT.png, or --stats");
    figure_flags_.check(output_);
    const bool writes_radiance = io::has_ending(output_, ".npy");
    if (writes_radiance && !figure_flags_.is_plain()) misuse("an .npy holds radiance, and no figure; give a .png");
    const std::vector<std::filesystem::path> outputs = figure_flags_.known_files(output_);
    input_.automatic = view_flags_.automatic();
    const auto controller = input_.open(Purpose::Picture, outputs, figure_flags_.size());
    View& view = controller->workspace().view;
    figure_flags_.edit(view, view_flags_, input_);
    if (reference_) view.style.marching = Marching::Plain;
    if (writes_radiance && !view.style.path.enabled) misuse("an .npy holds radiance, which only --mode path gives");
    const RenderRequest request{view.scene, view.camera, view.style, view.plane, view.volume_size};
    Engine& started = *controller->engine()->get();
    const double prepare_ms = milliseconds_of([&] { prepare_render(started, request); });
    if (stats_) print_stats(started, request, prepare_ms);
    if (writes_radiance) {
      write_radiances(started, request, outputs);
    } else if (!output_.empty()) {
      figure_flags_.write(*controller, output_);
    }
  }

 private:
  void write_radiances(Engine& engine, const RenderRequest& request,
                       std::span<const std::filesystem::path> files) const {
    Detail detail;
    {
      ProgressLine line("Tracing paths");
      const Progress whole = line.progress();
      for (int frame = 0; frame < std::ssize(files); ++frame) {
        std::vector<glm::vec3> radiance;
        detail.merge(render_radiance(engine, turned(request, frame), radiance, nth_stage(whole, frame, files.size())));
        save_npy(files[frame], {std::size_t(request.size.y), std::size_t(request.size.x), 3},
                 {&radiance.front().x, 3 * radiance.size()});
      }
    }
    warn_of_levels(request.scene.layers.front().volume, detail);
  }

  RenderRequest turned(RenderRequest request, int frame) const {
    const int frames = figure_flags_.turntable_frames().value_or(1);
    request.camera.azimuth += 360.0 * (frame % frames) / frames;
    return request;
  }

  void print_stats(Engine& engine, const RenderRequest& request, double prepare_ms) const {
    Backend& backend = engine.backend();
    const Buffer pixels = backend.allocate(voxel_count({request.size, 1}) * sizeof(std::uint32_t));
    bool streamed = false;
    const auto time_frame = [&](int frame) {
      return milliseconds_of([&] {
        const Target target{reinterpret_cast<std::uint32_t*>(pixels.get()), true};
        streamed = render(engine, turned(request, frame), target).streamed;
        backend.finish();
      });
    };
    // The warm-up loads the kernels, and lets an idle GPU raise its clock.
    double warm_ms = 0;
    for (int frame = 0; warm_ms < 50; ++frame) warm_ms += time_frame(frame);
    std::vector<double> times(figure_flags_.turntable_frames().value_or(5));
    for (int frame = 0; frame < int(times.size()); ++frame) {
      if (streamed) time_frame(frame);  // reading its bricks is not drawing, as uploading a whole texture is not
      times[frame] = time_frame(frame);
    }
    std::ranges::sort(times);
    fmt::print("{{\"backend\":\"{}\",\"device\":\"{}\",\"prepare_ms\":{:.3f},\"median_ms\":{:.4f}}}\n",
               name_of(backend.kind()), backend.device(), prepare_ms, times[times.size() / 2]);
  }

  Input input_;
  ViewFlags view_flags_;
  FigureFlags figure_flags_{PaneId::Volume};
  std::string output_;
  bool reference_ = false;
  bool stats_ = false;
};

}  // namespace

Command render_command() {
  return {"render", "Draws a 3D picture, a figure or a movie",
          "voxloupe render ct.nii.gz --transfer ct-bone --azimuth 30 --size 1920x1080 -o ct.png", declare<Render>};
}

}  // namespace voxloupe
