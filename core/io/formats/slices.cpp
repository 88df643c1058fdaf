#include <algorithm>
#include <map>

#include "core/io/bytes/text.hpp"
#include "core/io/formats/formats.hpp"
#include "core/io/images/png_file.hpp"
#include "core/io/images/tiff_on_demand.hpp"
#include "core/io/parallel.hpp"
#include "core/io/paths.hpp"
#include "core/io/placement.hpp"

namespace voxloupe::io {
namespace {

/// A name with "#" for each of its numbers, and the numbers.
struct NumberedName {
  std::string pattern;
  std::vector<double> numbers;
};

NumberedName numbered_name(const Path& path) {
  const std::string name = lower(path.stem().string());
  NumberedName result;
  for (std::size_t i = 0; i < name.size();) {
    const std::size_t end = std::min(name.find_first_not_of("0123456789", i), name.size());
    if (end > i) result.numbers.push_back(to_real(name.substr(i, end - i)).value_or(0));
    result.pattern += end > i ? '#' : name[i] == '#' ? '?' : name[i];
    i = std::max(end, i + 1);
  }
  result.pattern += has_ending(path, ".png") ? ".png" : ".tif";
  return result;
}

// Files whose names differ only in their numbers make a stack; the largest is read unless another is chosen.
std::vector<Path> chosen_stack(Reading& reading, const std::vector<Path>& files) {
  std::map<std::string, std::vector<Path>> by_pattern;
  for (const Path& file : files) by_pattern[numbered_name(file).pattern].push_back(file);
  std::vector<std::vector<Path>> stacks;
  std::vector<std::string> descriptions;
  for (auto& [pattern, stack] : by_pattern) {
    descriptions.push_back(fmt::format("{}, {} file{}", quote(pattern), stack.size(), stack.size() > 1 ? "s" : ""));
    stacks.push_back(std::move(stack));
  }
  const auto largest = std::ranges::max_element(stacks, {}, &std::vector<Path>::size);
  return stacks[choose_series(reading, std::move(descriptions), int(largest - stacks.begin()))];
}

void check_numbers(Reading& reading, const std::vector<Path>& files) {
  if (files.size() < 2) return;
  reading.note("The slices run from {} to {}.", quote(files.front().filename().string()),
               quote(files.back().filename().string()));
  std::vector<std::vector<double>> numbers(files.size());
  std::ranges::transform(files, numbers.begin(), [](const Path& file) { return numbered_name(file).numbers; });
  const auto counted = std::ranges::mismatch(numbers[0], numbers[1]).in1 - numbers[0].begin();
  for (std::size_t i = 1; i < files.size(); ++i) {
    if (counted < std::ssize(numbers[0]) &&
        numbers[i][counted] - numbers[i - 1][counted] == numbers[1][counted] - numbers[0][counted]) {
      continue;
    }
    return reading.warn(
        "The numbers step unevenly from {} to {}: slices may be missing, repeated or of several stacks.",
        quote(files[i - 1].filename().string()), quote(files[i].filename().string()));
  }
}

void check_slices(Reading& reading, const std::vector<Path>& files, const std::vector<PlaneShape>& shapes) {
  for (std::size_t i = 0; i < files.size(); ++i) {
    if (shapes[i] == shapes[0]) continue;
    fail("{} is {}, but {} is {}", files[i].filename().string(), shapes[i].describe(), files[0].filename().string(),
         shapes[0].describe());
  }
  check_numbers(reading, files);
}

void read_slices(Reading& reading, const std::vector<Path>& files, const PlaneShape& shape,
                 const std::function<void(std::size_t, std::byte*)>& decode) {
  read_planes(reading, shape, {{'z', std::ssize(files)}},
              [&](std::size_t i, std::byte* out) { naming(files[i].filename(), [&] { decode(i, out); }); });
}

void read_png_slices(Reading& reading, const std::vector<Path>& files) {
  std::vector<PlaneShape> shapes(files.size());
  in_parallel(files.size(), {reading.progress.stop},
              [&](std::size_t i) { shapes[i] = naming(files[i].filename(), [&] { return png_shape(files[i]); }); });
  check_slices(reading, files, shapes);
  read_slices(reading, files, shapes[0], [&](std::size_t i, std::byte* out) { decode_png(files[i], shapes[i], out); });
  reading.loaded.format = "PNG slices";
  place_on_unit_grid(reading);
}

void read_tiff_slices(Reading& reading, const std::vector<Path>& files) {
  const auto scan = [&](const Path& file) {
    return naming(file.filename(), [&] { return scan_tiff(file, {reading.progress.stop}); });
  };
  const TiffFile first = scan(files[0]);
  const LoadOptions defaults;
  Reading of_first{files[0], defaults, reading.progress};
  TiffStack stack = naming(files[0].filename(), [&] { return stack_of(of_first, first); });
  // One file may hold the whole stack, or describe how the others belong to it.
  if (files.size() == 1 ||
      std::ranges::any_of(stack.pages, [&](const TiffPage& page) { return page.file != files[0]; })) {
    Reading whole{files[0], reading.loaded.series.empty() ? reading.options : defaults, reading.progress,
                  reading.loaded};
    naming(files[0].filename(), [&] { read_tiff(whole); });
    reading.loaded = std::move(whole.loaded);
    return;
  }

  std::vector<PlaneShape> shapes(files.size());
  stack.pages.resize(files.size());
  in_parallel(files.size(), {reading.progress.stop}, [&](std::size_t i) {
    std::vector<TiffPage> pages = scan(files[i]).pages;
    std::erase_if(pages, [](const TiffPage& page) { return page.thumbnail; });
    if (pages.size() != 1)
      fail("{} holds {} pages, not one slice; open it by itself", files[i].filename().string(), pages.size());
    stack.pages[i] = pages[0];
    shapes[i] = pages[0].shape;
  });
  check_slices(reading, files, shapes);
  if (!read_pages_on_demand(reading, stack.pages, {{'z', std::ssize(files)}})) {
    read_slices(reading, files, shapes[0],
                [&](std::size_t i, std::byte* out) { decode_tiff_page(stack.pages[i], out); });
  }
  reading.loaded.format = "TIFF slices";
  reading.volume().scale = of_first.volume().scale;
  if (stack.spacing && stack.spacing->z == 1) stack.spacing->z = 0;  // a lone slice's default says nothing
  place_stack(reading, stack, first);
}

}  // namespace

bool is_png(std::string_view head) { return head.starts_with("\x89PNG\r\n\x1a\n"); }

void read_png(Reading& reading) {
  const PlaneShape shape = png_shape(reading.path);
  read_planes(reading, shape, {}, [&](std::size_t, std::byte* out) { decode_png(reading.path, shape, out); });
  reading.loaded.format = "PNG";
  place_on_unit_grid(reading);
}

bool read_slice_folder(Reading& reading) {
  std::vector<Path> files = files_in(reading.path);
  std::erase_if(files, [](const Path& file) { return !has_ending(file, ".png .tif .tiff"); });
  if (files.empty()) return false;
  files = chosen_stack(reading, files);
  (has_ending(files[0], ".png") ? read_png_slices : read_tiff_slices)(reading, files);
  reading.loaded.origin.slices = std::move(files);
  return true;
}

}  // namespace voxloupe::io
