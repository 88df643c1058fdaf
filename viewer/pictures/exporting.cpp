#include "viewer/pictures/exporting.hpp"

#include <glm/packing.hpp>

#include "core/engine/slice.hpp"
#include "core/io/save.hpp"
#include "core/volume/memory_source.hpp"
#include "viewer/pictures/movie_file.hpp"
#include "viewer/pictures/paced_picture.hpp"
#include "viewer/state/motion.hpp"

namespace voxloupe {
namespace {

/// The request with the background in it, where the engine can draw all that is under the annotations. That spares a
/// second picture, and a second rounding.
std::optional<PictureRequest> whole_request(const ExportPanel& panel, glm::vec4 background) {
  if (!panel.strokes.all().empty() || panel.parts.size() != 1 || panel.parts.front().dark_on_light) return std::nullopt;
  PictureRequest request = panel.parts.front().request;
  if (auto* slice = std::get_if<SliceRequest>(&request)) {
    slice->scene.background = background;
  } else if (auto* render = std::get_if<RenderRequest>(&request)) {
    render->scene.background = background;
  } else {
    return std::nullopt;
  }
  return request;
}

class FrameDrawer {
 public:
  FrameDrawer(Engine& engine, const Export& what, Pacing pacing) : engine_(engine), what_(what), pacing_(pacing) {}

  /// It leaves a share of the frame's progress for writing it.
  std::vector<std::uint32_t> draw(int frame, const Progress& whole) {
    const Progress progress = stage(whole, double(frame) / what_.frames, (frame + 0.85) / what_.frames);
    progress.report(0);
    const std::vector<ExportPanel> panels = what_.panels(frame);
    if (panels.size() == 1 && panels.front().size == what_.size) return draw_panel(panels.front(), progress);
    std::vector<std::uint32_t> pixels = blank(what_.size);
    for (std::size_t i = 0; i < panels.size(); ++i) {
      const ExportPanel& panel = panels[i];
      const auto drawn = draw_panel(panel, nth_stage(progress, i, panels.size()));
      for (std::size_t y = 0; y < std::size_t(panel.size.y); ++y) {
        std::copy_n(&drawn[y * panel.size.x], panel.size.x,
                    &pixels[(panel.origin.y + y) * what_.size.x + panel.origin.x]);
      }
    }
    return pixels;
  }

  const Detail& detail() const { return detail_; }

 private:
  std::vector<std::uint32_t> blank(glm::ivec2 size) const {
    std::vector<std::uint32_t> pixels(voxel_count({size, 1}), glm::packUnorm4x8(what_.background));
    return pixels;
  }

  std::vector<std::uint32_t> draw_panel(const ExportPanel& panel, const Progress& progress) {
    std::vector<std::uint32_t> pixels = blank(panel.size);
    if (const std::optional<PictureRequest> request = whole_request(panel, what_.background)) {
      draw_picture(*request, {pixels.data()}, progress);
    } else {
      std::vector<std::uint32_t> picture(pixels.size());
      for (std::size_t i = 0; i < panel.parts.size(); ++i) {
        const PicturePart& part = panel.parts[i];
        std::vector<float> depths(gives_depths(part.request) && !panel.strokes.all().empty() ? pixels.size() : 0);
        const Target target{.pixels = picture.data(), .depths = depths.empty() ? nullptr : depths.data()};
        draw_picture(part.request, target, nth_stage(progress, i, panel.parts.size()));
        if (part.dark_on_light) {
          for (std::uint32_t& pixel : picture) pixel = glm::packUnorm4x8(as_ink(glm::unpackUnorm4x8(pixel)));
        }
        for (std::size_t start = part.begin; start < pixels.size(); start += panel.size.x) {
          lay_over(std::span(picture).subspan(start, part.end - part.begin), std::span(pixels).subspan(start));
        }
        paint(panel.strokes, {picture, depths}, panel.size, part.begin, part.end, pixels);
      }
    }
    if (panel.annotations) paint(panel.annotations(pixels), panel.size, pixels);
    progress.report(1);
    return pixels;
  }

  void draw_picture(const PictureRequest& request, Target target, const Progress& progress) {
    if (const auto* slice = std::get_if<SliceRequest>(&request)) {
      draw_slice(engine_, *slice, target, progress.stop);
    } else if (const auto* volume = std::get_if<RenderRequest>(&request); volume && pacing_ == Pacing::AtOnce) {
      detail_.merge(render(engine_, *volume, target, progress));
    } else {
      const FrameBudget budget = budget_of(engine_);
      PacedPicture picture(engine_, budget);
      picture.start(request);
      while (!picture.pacer().finished()) {
        picture.plan(budget.milliseconds, progress.stop);
        picture.draw(target, progress.stop);
        progress.report(picture.pacer().fraction_done());
      }
      detail_.merge(picture.detail());
    }
  }

  Engine& engine_;
  const Export& what_;
  Pacing pacing_;
  Detail detail_;
};

}  // namespace

Volume preview_of_export(Engine& engine, const Export& what, int frame, const Progress& progress) {
  constexpr std::size_t kSquare = 16;  // in pixels
  const std::vector<std::uint32_t> drawn = FrameDrawer(engine, what, Pacing::ShortSteps).draw(frame, progress);
  std::vector<std::uint32_t> pixels(drawn.size());
  for (std::size_t i = 0; i < pixels.size(); ++i)
    pixels[i] = (i % what.size.x / kSquare + i / what.size.x / kSquare) % 2 == 0 ? 0xffffffff : 0xffe4e4e4;
  lay_over(drawn, pixels);
  const VoxelLayout layout{{what.size, 1}, ScalarType::U8, 4};
  const auto source = std::make_shared<MemorySource>(layout);
  std::ranges::copy(std::as_bytes(std::span(pixels)), source->data());
  return {.name = "preview", .layout = layout, .source = source};
}

Detail write_export(Engine& engine, const Export& what, Pacing pacing, const Progress& progress) {
  FrameDrawer drawer(engine, what, pacing);
  const std::filesystem::path& first = what.files.front();
  try {
    if (is_movie(first)) {
      save_movie(first, what.size, what.frames_per_second, progress.stop, [&](const FrameSink& sink) {
        for (int frame = 0; frame < what.frames; ++frame) sink(drawer.draw(frame, progress));
      });
    } else {
      for (int frame = 0; frame < what.frames; ++frame) {
        save_png(what.files[frame], what.size, drawer.draw(frame, progress), what.background.a < 1);
      }
    }
  } catch (const std::bad_alloc&) {
    fail("{}: there is not enough memory for {} × {} pixels", first.string(), what.size.x, what.size.y);
  }
  return drawer.detail();
}

}  // namespace voxloupe
