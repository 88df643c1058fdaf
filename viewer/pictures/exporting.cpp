#include "viewer/pictures/exporting.hpp"

#include <glm/packing.hpp>

#include "core/io/save.hpp"
#include "viewer/pictures/paced_picture.hpp"

namespace voxloupe {
namespace {

/// In short steps, so that it shows its progress and can be cancelled.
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
std::optional<PictureRequest> opaque_request(const ExportPage& page) {
  if (!page.strokes.all().empty() || page.parts.size() != 1) return std::nullopt;
  PictureRequest request = page.parts.front().request;
  if (auto* slice = std::get_if<SliceRequest>(&request)) {
    slice->scene.background = page.background;
  } else if (auto* render = std::get_if<RenderRequest>(&request)) {
    render->scene.background = page.background;
  } else {
    return std::nullopt;
  }
  return request;
}

std::vector<std::uint32_t> draw_page(Engine& engine, const ExportPage& page, const Progress& progress) {
  std::vector<std::uint32_t> pixels(voxel_count({page.size, 1}), glm::packUnorm4x8(page.background));
  if (const std::optional<PictureRequest> request = opaque_request(page)) {
    draw_all_passes(engine, *request, {pixels.data()}, progress);
  } else {
    std::vector<std::uint32_t> picture(pixels.size());
    const auto count = double(page.parts.size());
    for (std::size_t i = 0; i < page.parts.size(); ++i) {
      const PicturePart& part = page.parts[i];
      std::vector<float> depths(gives_depths(part.request) && !page.strokes.all().empty() ? pixels.size() : 0);
      const Target target{.pixels = picture.data(), .depths = depths.empty() ? nullptr : depths.data()};
      draw_all_passes(engine, part.request, target, stage(progress, double(i) / count, double(i + 1) / count));
      for (std::size_t start = part.begin; start < pixels.size(); start += page.size.x) {
        lay_over(std::span(picture).subspan(start, part.end - part.begin), std::span(pixels).subspan(start));
      }
      paint(page.strokes, {picture, depths}, page.size, part.begin, part.end, pixels);
    }
  }
  paint(page.above, page.size, pixels);
  return pixels;
}

}  // namespace

void write_pages(Engine& engine, std::span<const ExportPage> pages, const Progress& progress) {
  const auto count = double(pages.size());
  for (std::size_t i = 0; i < pages.size(); ++i) {
    const ExportPage& page = pages[i];
    try {
      const auto pixels = draw_page(engine, page, stage(progress, double(i) / count, (double(i) + 0.85) / count));
      progress.report((double(i) + 0.85) / count);
      save_png(page.path, page.size, pixels);
    } catch (const std::bad_alloc&) {
      fail("{}: there is not enough memory for {} × {} pixels", page.path.string(), page.size.x, page.size.y);
    }
  }
}

}  // namespace voxloupe
