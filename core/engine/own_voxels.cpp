#include "core/engine/own_voxels.hpp"

namespace voxloupe {
namespace {

enum class Outcome { Done, TooLarge };

Outcome run_part(FrameResources& resources, const Box& part, const std::function<void(const Box&)>& launch) {
  std::vector<BorrowedPages>& all = resources.pages();
  // A store that overflows with only this part's pages in it is too small for the part.
  std::vector<bool> has_others;
  has_others.reserve(all.size());
  for (const BorrowedPages& pages : all) has_others.push_back(!pages.store->is_empty());
  while (true) {
    launch(part);
    bool overflowed = false;
    bool too_large = false;
    for (std::size_t i = 0; i < all.size(); ++i) {
      PageStore& store = *all[i].store;
      store.poll();
      if (!store.overflowed()) continue;
      overflowed = true;
      if (!store.grow()) {
        store.clear();
        too_large |= !has_others[i];
      }
      has_others[i] = false;
    }
    if (too_large) return Outcome::TooLarge;
    if (overflowed) continue;
    if (std::ranges::none_of(all, [](const BorrowedPages& pages) { return pages.store->is_wanting(); }))
      return Outcome::Done;
    for (BorrowedPages& pages : all) {
      if (pages.store->is_wanting()) pages.store->load(pages.volume, resources.keeps_failures, resources.stop());
    }
  }
}

}  // namespace

void push_halves(std::vector<Box>& stack, const Box& part) {
  const int axis = part.size().x > part.size().y ? 0 : 1;
  const glm::ivec3 half = unit_step(axis) * (part.size()[axis] / 2);
  stack.push_back({part.begin + half, part.end});
  stack.push_back({part.begin, part.end - (unit_step(axis) * part.size() - half)});
}

void run_over_pages(FrameResources& resources, glm::ivec3 extent, const std::function<void(const Box&)>& launch) {
  for (BorrowedPages& pages : resources.pages()) pages.store->resume(resources.keeps_failures);
  std::vector<Box> parts{{glm::ivec3(0), extent}};
  while (!parts.empty()) {
    const Box part = parts.back();
    parts.pop_back();
    if (run_part(resources, part, launch) == Outcome::Done) {
      for (const BorrowedPages& pages : resources.pages()) resources.failures.merge(pages.store->failures());
      continue;
    }
    if (voxel_count(part.size()) == 1) throw OutOfMemory("there is not enough memory for the voxels under one sample");
    push_halves(parts, part);
  }
}

}  // namespace voxloupe
