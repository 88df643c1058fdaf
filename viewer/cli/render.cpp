#include "core/engine/render.hpp"

#include <algorithm>

#include "core/io/save.hpp"
#include "core/support/clock.hpp"
#include "viewer/cli/input.hpp"
#include "viewer/cli/output.hpp"
#include "viewer/cli/progress_line.hpp"
#include "viewer/cli/values.hpp"
#include "viewer/cli/view_flags.hpp"

namespace voxloupe {
namespace {

template <class Work>
double milliseconds_of(Work work) {
  const auto start = Clock::now();
  work();
  return milliseconds_since(start);
}

/// The pattern with `number` in place of its last %d or %0Nd; nothing where it has neither. A bare %d that runs on into
/// a word, as in 50%dose, is part of the name.
std::optional<std::string> numbered(const std::string& pattern, int number) {
  for (std::size_t percent = pattern.size(); percent-- > 0;) {
    if (pattern[percent] != '%') continue;
    const std::size_t letter = pattern.find_first_not_of("0123456789", percent + 1);
    if (letter == std::string::npos || pattern[letter] != 'd' || letter - percent > 3) continue;
    if (letter == percent + 1 && std::isalpha(static_cast<unsigned char>(pattern[letter + 1])) != 0) continue;
    const int width = std::stoi("0" + pattern.substr(percent + 1, letter - percent - 1));
    return fmt::format("{}{:0{}}{}", pattern.substr(0, percent), number, std::max(width, 1),
                       pattern.substr(letter + 1));
  }
  return std::nullopt;
}

Detail write_picture(Engine& engine, const RenderRequest& request, const std::filesystem::path& path,
                     const Progress& progress) {
  std::vector<std::uint32_t> pixels(voxel_count({request.size, 1}));
  Detail detail = render(engine, request, {pixels.data()}, progress);
  save_png(path, request.size, pixels);
  return detail;
}

Detail write_radiance(Engine& engine, const RenderRequest& request, const std::filesystem::path& path,
                      const Progress& progress) {
  std::vector<glm::vec3> radiance;
  Detail detail = render_radiance(engine, request, radiance, progress);
  save_npy(path, {std::size_t(request.size.y), std::size_t(request.size.x), 3},
           {&radiance.front().x, 3 * radiance.size()});
  return detail;
}

class Render {
 public:
  explicit Render(Flags& flags) : input_(flags, Flags::Count::AtLeastOne), view_flags_(flags) {
    view_flags_.declare_sampler();
    view_flags_.declare_plane();
    view_flags_.declare_colors();
    view_flags_.declare_3d();
    declare_output(flags, output_, {".png", ".npy"},
                   "A .png, or an .npy of the linear radiance of paths; for a turntable, a pattern such as 'f%03d.png'",
                   Flags::Count::Optional);
    flags.value("--size", "WxH", "800x800 by default, or a saved view's own",
                [this](const std::string& text) { size_ = parse_size(text); });
    flags.value("--turntable", "N", "N frames, the azimuth rising by 360/N",
                [this](const std::string& text) { frames_ = int(parse_integer(text, 1, 100000)); });
    flags.toggle("--reference", "Takes every sample and every normal, with no shortcut; much slower",
                 [this] { reference_ = true; });
    flags.toggle("--stats", "Prints the timings as JSON; -o is then optional", [this] { stats_ = true; });
  }

  void run() {
    if (output_.empty() && !stats_) misuse("give -o OUT.png, or --stats");
    if (frames_.value_or(1) > 1 && !output_.empty() && !numbered(output_, 0)) {
      misuse("--turntable needs a place for the frame's number in the name, as in -o 'f%03d.png'");
    }
    std::vector<std::filesystem::path> outputs;
    for (int frame = 0; !output_.empty() && frame < frames_.value_or(1); ++frame) {
      outputs.emplace_back(frames_ ? numbered(output_, frame).value_or(output_) : output_);
    }
    input_.automatic = view_flags_.automatic();
    const auto controller = input_.open(Purpose::Picture, outputs, size_);
    View& view = controller->workspace().view;
    view_flags_.apply(view);
    if (reference_) view.style.marching = Marching::Plain;
    const bool writes_radiance = io::lower(output_).ends_with(".npy");
    if (writes_radiance && !view.style.path.enabled) misuse("an .npy holds radiance, which only --mode path gives");
    const RenderRequest request{view.scene, view.camera, view.style, view.plane, view.volume_size};
    Engine& started = *controller->engine()->get();
    const double prepare_ms = milliseconds_of([&] { prepare_render(started, request); });
    if (stats_) print_stats(started, request, prepare_ms);
    if (output_.empty()) return;
    Detail detail;
    {
      ProgressLine line("Tracing paths", false);
      const Progress whole = request.style.path.enabled ? line.progress() : Progress{};
      const auto count = double(outputs.size());
      for (int frame = 0; frame < std::ssize(outputs); ++frame) {
        const auto write = writes_radiance ? write_radiance : write_picture;
        detail.merge(
            write(started, turned(request, frame), outputs[frame], stage(whole, frame / count, (frame + 1) / count)));
      }
    }
    if (!detail.levels_text().empty()) warn(fmt::format("{}: {}", view.base().name, detail.levels_text()));
  }

 private:
  RenderRequest turned(RenderRequest request, int frame) const {
    const int frames = frames_.value_or(1);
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
    std::vector<double> times(frames_.value_or(5));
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
  std::string output_;
  std::optional<glm::ivec2> size_;
  std::optional<int> frames_;
  bool reference_ = false;
  bool stats_ = false;
};

}  // namespace

Command render_command() {
  return {"render", "Draws a 3D picture or a turntable",
          "voxloupe render ct.nii.gz --transfer ct-bone --azimuth 30 --size 1920x1080 -o ct.png", declare<Render>};
}

}  // namespace voxloupe
