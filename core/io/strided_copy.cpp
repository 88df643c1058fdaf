#include "core/io/strided_copy.hpp"

#include <algorithm>
#include <cstring>

namespace voxloupe::io {
namespace {

template <std::size_t Width>
void copy_loops(std::span<const Loop> loops, const std::byte* from, std::byte* to) {
  const Loop loop = loops.front();
  if (loops.size() > 1) {
    for (std::size_t i = 0; i < loop.count; ++i) {
      copy_loops<Width>(loops.subspan(1), from + i * loop.from_stride, to + i * loop.to_stride);
    }
  } else if (loop.to_stride == Width && loop.from_stride == Width) {
    std::memcpy(to, from, loop.count * Width);
  } else if (loop.to_stride == Width && loop.from_stride == 0 && std::count(from, from + Width, *from) == Width) {
    std::memset(to, int(*from), loop.count* Width);
  } else {
    for (std::size_t i = 0; i < loop.count; ++i)
      std::memcpy(to + i * loop.to_stride, from + i * loop.from_stride, Width);
  }
}

}  // namespace

// The two inner loops run along the source and the destination, so that both use whole cache lines.
std::vector<Loop> arranged(std::vector<Loop> loops) {
  std::erase_if(loops, [](const Loop& loop) { return loop.count == 1; });
  std::ranges::sort(loops, std::greater(), &Loop::to_stride);
  // A loop that only continues the next, on both sides, becomes part of it.
  for (std::size_t i = loops.size(); i-- > 1;) {
    const Loop inner = loops[i];
    Loop& outer = loops[i - 1];
    if (outer.from_stride != inner.count * inner.from_stride || outer.to_stride != inner.count * inner.to_stride)
      continue;
    outer = {outer.count * inner.count, inner.from_stride, inner.to_stride};
    loops.erase(loops.begin() + std::ptrdiff_t(i));
  }
  const auto along_source = std::ranges::min_element(loops, {}, &Loop::from_stride);
  if (loops.end() - along_source > 2) std::rotate(along_source, along_source + 1, loops.end() - 1);
  while (loops.size() < 2) loops.insert(loops.begin(), {1, 0, 0});
  return loops;
}

void copy_strided(std::span<const Loop> loops, std::size_t width, const std::byte* from, std::byte* to) {
  if (width == 1) copy_loops<1>(loops, from, to);
  if (width == 2) copy_loops<2>(loops, from, to);
  if (width == 4) copy_loops<4>(loops, from, to);
  if (width == 8) copy_loops<8>(loops, from, to);
}

}  // namespace voxloupe::io
