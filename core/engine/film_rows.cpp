#include "core/engine/film_rows.hpp"

#include <algorithm>

#include "core/engine/own_voxels.hpp"

namespace voxloupe {
namespace {

void draw_preview(SceneBricks& bricks, const RenderRequest& request, Film& film, const FilmView& view, const Box& rows,
                  const std::stop_token& stop) {
  const bool first_pass = film.passes == 0;
  const Detail detail = bricks.draw({first_pass && film.rows == 0, first_pass}, [&](FrameResources& resources) {
    march_part(resources, request, film, view, rows, stop);
  });
  if (!first_pass) return;
  film.detail.merge(detail);
  if (rows.end.y == request.size.y && film.detail.settled) film.detail.settled = !bricks.refine_if_room();
}

/// A copy of some of a film's sums.
struct SavedSums {
  template <class T>
  SavedSums(FrameResources& resources, T* sums, std::size_t first, std::size_t count) {
    if (sums == nullptr || count == 0) return;
    place = sums + first;
    bytes = count * sizeof(T);
    copy = resources.allocate(bytes);
    resources.backend().copy(copy.get(), place, bytes);
  }

  void restore(Backend& backend) const {
    if (copy) backend.copy(place, copy.get(), bytes);
  }

  void* place = nullptr;
  std::size_t bytes = 0;
  Buffer copy;
};

/// Draws a part again and again until its rays miss no brick. Returns false, and leaves the film as it was, where the
/// atlases cannot hold all that they need.
bool draw_until_complete(FrameResources& resources, SceneBricks& bricks, const RenderRequest& request, Film& film,
                         const FilmView& view, const Box& part, const std::stop_token& stop) {
  constexpr int kMostRounds = 100;  // other pictures may take the same slots
  const std::size_t first = std::size_t(part.begin.y) * request.size.x;
  const std::size_t count = film.passes == 0 ? 0 : voxel_count({request.size.x, part.size().y, 1});
  const std::array earlier{SavedSums(resources, view.sums, first, count),
                           SavedSums(resources, view.squares, first, count)};
  // The coarse bricks that stand in for missing ones take room too, so an atlas may be full once in vain.
  for (int round = 0, times_full = 0; round < kMostRounds && times_full < 2; ++round) {
    const Detail detail =
        bricks.draw({true, true, film.coarsening, request.pixel_size <= 1},
                    [&](FrameResources& bound) { march_part(bound, request, film, view, part, stop); });
    if (detail.settled) {
      film.detail.merge(detail);
      return true;
    }
    for (const SavedSums& saved : earlier) saved.restore(resources.backend());
    times_full += int(!bricks.load_missing(stop));
  }
  return false;
}

/// Draws rows in parts whose bricks fit together. Each is halved across its longer side, so that few bricks are read
/// twice.
void draw_in_parts(FrameResources& resources, SceneBricks& bricks, const RenderRequest& request, Film& film,
                   const FilmView& view, const Box& rows, const std::stop_token& stop) {
  constexpr std::size_t kFewestPixels = 16;
  constexpr double kMostCoarsening = 0x1p40;
  for (std::vector<Box> parts{rows}; !parts.empty();) {
    const Box part = parts.back();
    parts.pop_back();
    const std::size_t pixels = voxel_count(part.size());
    if (pixels <= film.most_pixels && draw_until_complete(resources, bricks, request, film, view, part, stop)) continue;
    if (pixels > kFewestPixels) {
      film.most_pixels = std::min(film.most_pixels, std::max(pixels * 3 / 4, kFewestPixels));
      push_halves(parts, part);
      continue;
    }
    film.coarsening *= 1.5;
    if (film.coarsening > kMostCoarsening) throw OutOfMemory("there is not enough memory for the bricks along one ray");
    film.most_pixels *= 4;
    parts.push_back(part);
    if (film.passes > 0) continue;
    parts = {{{}, rows.end}};  // so that all parts have the same detail
    film.detail = {};
  }
}

}  // namespace

void fill_rows(FrameResources& resources, SceneBricks& bricks, const RenderRequest& request, Film& film,
               const FilmView& view, int end_row, const std::stop_token& stop) {
  if (film.passes == 0 && film.rows == 0) film.detail = {};
  const Box rows{{0, film.rows, 0}, {request.size.x, end_row, 1}};
  if (bricks.empty()) {
    march_part(resources, request, film, view, rows, stop);
  } else if (request.preview) {
    draw_preview(bricks, request, film, view, rows, stop);
  } else {
    draw_in_parts(resources, bricks, request, film, view, rows, stop);
  }
  film.rows = end_row;
}

void scout_bricks(Engine& engine, const MemoryPlan& plan, RenderRequest request, const std::stop_token& stop) {
  const glm::ivec2 size = (request.size + 3) / 4;
  request.pixel_size *= double(request.size.y) / size.y;
  request.size = size;
  request.style.path.enabled = false;
  FrameResources resources(engine);
  SceneBricks bricks(engine, request, plan);
  Film film;
  const Buffer pixels = resources.allocate(voxel_count({size, 1}) * sizeof(std::uint32_t));
  draw_until_complete(resources, bricks, request, film, {.pixels = contents<std::uint32_t>(pixels)}, {{}, {size, 1}},
                      stop);
}

}  // namespace voxloupe
