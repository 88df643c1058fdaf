#include <algorithm>
#include <map>

#include "core/io/bytes/text.hpp"
#include "core/io/formats/formats.hpp"
#include "core/io/images/png_file.hpp"
#include "core/io/images/slice_names.hpp"
#include "core/io/images/tiff_voxels.hpp"
#include "core/io/paths.hpp"
#include "core/support/parallel.hpp"

namespace voxloupe::io {
namespace {

// Files whose names differ only in their numbers make a stack; the largest is read unless another is chosen.
std::vector<Path> chosen_stack(Reading& reading, const std::vector<Path>& files) {
  std::map<std::string, std::vector<Path>> by_pattern;
  for (const Path& file : files) by_pattern[name_pattern(file)].push_back(file);
  std::vector<std::vector<Path>> stacks;
  std::vector<std::string> descriptions;
  for (auto& [pattern, stack] : by_pattern) {
    descriptions.push_back(fmt::format("{}, {} file{}", quote(pattern), stack.size(), stack.size() > 1 ? "s" : ""));
    stacks.push_back(std::move(stack));
  }
  const auto largest = std::ranges::max_element(stacks, {}, &std::vector<Path>::size);
  return stacks[choose_series(reading, std::move(descriptions), int(largest - stacks.begin()))];
}

void check_slice(const Path& file, const PlaneShape& shape, const Path& first_file, const PlaneShape& first) {
  if (shape.is_as_large_as(first) && shape.roles == first.roles) return;
  fail("{} is {}, but {} is {}", file.filename().string(), shape.describe(), first_file.filename().string(),
       first.describe());
}

void read_png_slices(Reading& reading, const std::vector<Path>& files) {
  const FileGrid grid = grid_of(reading, files, false);
  std::vector<PngHeader> headers(files.size());
  in_parallel(files.size(), {reading.progress.stop},
              [&](std::size_t i) { headers[i] = naming(files[i].filename(), [&] { return png_header(files[i]); }); });
  const PlaneShape& shape = headers[0].shape;
  for (std::size_t i = 0; i < files.size(); ++i) check_slice(files[i], headers[i].shape, files[0], shape);
  read_planes(reading, shape, grid.axes, [&](std::size_t i, std::byte* out) {
    if (grid.files[i].empty()) return void(std::fill_n(out, shape.bytes(), std::byte{0}));
    naming(grid.files[i].filename(), [&] { decode_png(grid.files[i], shape, out); });
  });
  reading.loaded.format = "PNG slices";
  // Writers may cut a palette after the last entry that a slice uses.
  const PngHeader& fullest =
      *std::ranges::max_element(headers, {}, [](const PngHeader& of) { return of.palette.size(); });
  const auto agrees = [&](const PngHeader& of) {
    return std::equal(of.palette.begin(), of.palette.end(), fullest.palette.begin());
  };
  if (reading.volume().layout.channels == 1 && !std::ranges::all_of(headers, agrees)) {
    reading.warn("The slices have different palettes, so one value may stand for different colours.");
  }
  finish_png(reading, fullest);
}

/// What one file of a folder holds, as if it had been opened alone.
struct TiffPart {
  TiffFile file;
  TiffStack stack;
  LoadedVolume loaded;

  double extent(char role) const { return stack.shape.stacked(stack.axes).extent(role); }
};

TiffPart scan_part(const Path& path, const std::stop_token& stop) {
  return naming(path.filename(), [&] {
    const LoadOptions defaults;
    const Progress progress{stop};
    Reading alone{path, defaults, progress};
    TiffPart part{scan_tiff(path, progress)};
    part.stack = stack_of(alone, part.file);
    part.loaded = std::move(alone.loaded);
    return part;
  });
}

void check_part(const Path& file, const TiffPart& part, const Path& first_file, const TiffPart& first, bool named) {
  if (!named && part.stack.pages.size() > 1) {
    fail("{} holds {} pages, not one slice; open it by itself, or mark the number in the names with z, ch or t",
         file.filename().string(), part.stack.pages.size());
  }
  check_slice(file, part.stack.shape, first_file, first.stack.shape);
  if (!std::ranges::equal(part.stack.axes, first.stack.axes,
                          [](Axis a, Axis b) { return a.size == b.size && (a.role == b.role || a.size == 1); }) &&
      std::max(part.stack.pages.size(), first.stack.pages.size()) > 1) {
    fail("the {} pages of {} are not laid out as the {} of {} are", part.stack.pages.size(), file.filename().string(),
         first.stack.pages.size(), first_file.filename().string());
  }
}

ChannelLook look_of_part(const TiffPart& part) {
  const std::vector<ChannelLook>& looks = part.loaded.volume.channel_looks;
  ChannelLook look = looks.empty() ? ChannelLook() : looks[0];
  if (const auto color = ramp_color(part.file.palette); color && color != glm::vec3(1)) look.color = color;
  return look;
}

void join_parts(Reading& reading, const std::vector<Path>& files, const TiffPart& first) {
  const FileGrid grid = grid_of(reading, files, first.extent('z') > 1);
  const std::size_t pages = first.stack.pages.size();
  check_part(files[0], first, files[0], first, grid.named);
  TiffStack stack = first.stack;
  stack.axes.insert(stack.axes.end(), grid.axes.begin(), grid.axes.end());
  stack.pages.assign(grid.files.size() * pages, {});
  std::vector<ChannelLook> looks(grid.axes[0].role == 'c' ? grid.axes[0].size : 0);
  in_parallel(grid.files.size(), {reading.progress.stop}, [&](std::size_t i) {
    if (grid.files[i].empty()) return;
    const TiffPart part = scan_part(grid.files[i], reading.progress.stop);
    check_part(grid.files[i], part, files[0], first, grid.named);
    std::ranges::copy(part.stack.pages, &stack.pages[i * pages]);
    if (i < looks.size()) looks[i] = look_of_part(part);
  });

  Volume& volume = reading.volume();
  volume = first.loaded.volume;
  // The display range of one slice does not suit the others.
  for (ChannelLook& look : looks) look.window.reset();
  for (ChannelLook& look : volume.channel_looks) look.window.reset();
  if (looks.size() > 1) volume.channel_looks = std::move(looks);
  std::ranges::copy_if(first.loaded.notes, std::back_inserter(reading.loaded.notes),
                       [](const Note& note) { return note.warning && note.kind == Note::Kind::Remark; });
  reading.loaded.format = "TIFF slices";
  if (stack.spacing && stack.spacing->z == 1 && first.extent('z') == 1)
    stack.spacing->z = 0;  // a lone slice's default says nothing
  read_stack(reading, stack);
  finish_stack(reading, stack, first.file);
}

void read_tiff_slices(Reading& reading, const std::vector<Path>& files) {
  const TiffPart first = scan_part(files[0], reading.progress.stop);
  // One file may hold the whole stack, or describe how the others belong to it.
  const auto is_elsewhere = [&](const TiffPage& page) { return !page.is_missing() && page.file != files[0]; };
  if (files.size() > 1 && std::ranges::none_of(first.stack.pages, is_elsewhere))
    return join_parts(reading, files, first);
  const LoadOptions defaults;
  Reading whole{files[0], reading.loaded.series.empty() ? reading.options : defaults, reading.progress, reading.loaded};
  naming(files[0].filename(), [&] { read_tiff(whole); });
  reading.loaded = std::move(whole.loaded);
  reading.takes_axes = whole.takes_axes;
}

}  // namespace

bool read_slice_folder(Reading& reading) {
  std::vector<Path> files = files_in(reading.path);
  std::erase_if(files, [](const Path& file) { return !has_ending(file, ".png .tif .tiff .stk"); });
  if (files.empty()) return false;
  files = chosen_stack(reading, files);
  (has_ending(files[0], ".png") ? read_png_slices : read_tiff_slices)(reading, files);
  reading.loaded.origin.slices = std::move(files);
  return true;
}

}  // namespace voxloupe::io
