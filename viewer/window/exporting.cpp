#include "viewer/window/exporting.hpp"

#include <glm/packing.hpp>

#include "core/io/save.hpp"
#include "viewer/window/paced_picture.hpp"

namespace voxloupe {
namespace {

/// In short steps, so that the window's own frames get their turns on the GPU.
void draw_all_passes(Engine& engine, const PictureRequest& request, Target target, const Progress& progress) {
  const FrameBudget budget = budget_of(engine);
  PacedPicture picture(engine, budget);
  picture.start(request);
  while (!picture.pacer().finished()) {
    picture.plan(budget.milliseconds, progress.stop);
    picture.draw(target, progress.stop);
    progress.report(picture.pacer().fraction_done());
  }
}

/// The request with the background in it, where the engine can draw all that is under the annotations. That spares a
/// second picture, and rounds as the command line does.
std::optional<PictureRequest> opaque_request(const Sheet& sheet) {
  if (!sheet.strokes.all().empty() || sheet.parts.size() != 1) return std::nullopt;
  PictureRequest request = sheet.parts.front().request;
  if (auto* slice = std::get_if<SliceRequest>(&request)) {
    slice->scene.background = sheet.background;
  } else if (auto* render = std::get_if<RenderRequest>(&request)) {
    render->scene.background = sheet.background;
  } else {
    return std::nullopt;
  }
  return request;
}

std::vector<std::uint32_t> draw_sheet(Engine& engine, const Sheet& sheet, const Progress& progress) {
  std::vector<std::uint32_t> pixels(voxel_count({sheet.size, 1}), glm::packUnorm4x8(sheet.background));
  if (const std::optional<PictureRequest> request = opaque_request(sheet)) {
    draw_all_passes(engine, *request, {pixels.data()}, progress);
  } else {
    std::vector<std::uint32_t> picture(pixels.size());
    const auto count = double(sheet.parts.size());
    for (std::size_t i = 0; i < sheet.parts.size(); ++i) {
      const PicturePart& part = sheet.parts[i];
      std::vector<float> depths(gives_depths(part.request) && !sheet.strokes.all().empty() ? pixels.size() : 0);
      const Target target{.pixels = picture.data(), .depths = depths.empty() ? nullptr : depths.data()};
      draw_all_passes(engine, part.request, target, stage(progress, double(i) / count, double(i + 1) / count));
      for (std::size_t start = part.begin; start < pixels.size(); start += sheet.size.x) {
        lay_over(std::span(picture).subspan(start, part.end - part.begin), std::span(pixels).subspan(start));
      }
      paint(sheet.strokes, {picture, depths}, sheet.size, part.begin, part.end, pixels);
    }
  }
  paint(sheet.above, sheet.size, pixels);
  return pixels;
}

}  // namespace

void export_sheets(Engine& engine, std::span<const Sheet> sheets, const Progress& progress) {
  const auto count = double(sheets.size());
  for (std::size_t i = 0; i < sheets.size(); ++i) {
    const Sheet& sheet = sheets[i];
    try {
      const auto pixels = draw_sheet(engine, sheet, stage(progress, double(i) / count, (double(i) + 0.85) / count));
      progress.report((double(i) + 0.85) / count);
      save_png(sheet.path, sheet.size, pixels);
    } catch (const std::bad_alloc&) {
      fail("{}: there is not enough memory for {} × {} pixels", sheet.path.string(), sheet.size.x, sheet.size.y);
    }
  }
}

}  // namespace voxloupe
