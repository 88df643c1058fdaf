#include "core/io/images/slice_names.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "core/io/bytes/text.hpp"
#include "core/io/paths.hpp"
#include "core/support/letters.hpp"

namespace voxloupe::io {
namespace {

using NameNumbers = std::vector<double>;

constexpr char kUnexplained = '?';
constexpr char kUnused = '-';

/// A name's numbers, and the text before each and after the last.
struct NumberedName {
  std::vector<std::string> texts{1};
  NameNumbers numbers;
};

NumberedName numbered_name(const Path& path) {
  const std::string name = path.stem().string();
  NumberedName result;
  for (std::size_t i = 0; i < name.size();) {
    const std::size_t end = std::min(name.find_first_not_of("0123456789", i), name.size());
    if (end == i) {
      result.texts.back() += name[i++];
    } else {
      result.numbers.push_back(to_real(name.substr(i, end - i)).value_or(0));
      result.texts.emplace_back();
      i = end;
    }
  }
  return result;
}

/// In lower case: "z" of "scan_z", "scan_Z=" or "scanZ".
std::string last_word(std::string_view text) {
  const auto is_small = [](char c) { return c >= 'a' && c <= 'z'; };
  const auto is_capital = [](char c) { return c >= 'A' && c <= 'Z'; };
  text = text.substr(0, text.find_last_not_of("_-= ") + 1);
  std::size_t start = text.size();
  while (start > 0 && is_small(text[start - 1])) --start;
  while (start > 0 && is_capital(text[start - 1])) --start;
  return lower_case(text.substr(start));
}

/// The files' numbers, with a role for each place in a name.
class NameTable {
 public:
  explicit NameTable(const std::vector<Path>& files) : files_(files) {
    for (const Path& file : files) numbers_.push_back(numbered_name(file).numbers);
    const std::vector<std::string> texts = numbered_name(files[0]).texts;
    for (std::size_t i = 0; i + 1 < texts.size(); ++i) {
      roles_ += i > 0 && texts[i] == "." ? roles_.back() : role_after(last_word(texts[i]));
    }
    for (std::size_t i = 0; i < roles_.size(); ++i) {
      if (std::ranges::all_of(numbers_, [&](const auto& of) { return of[i] == numbers_[0][i]; })) roles_[i] = kUnused;
    }
    // A lone c or w may also count columns, cuts or wells.
    constexpr std::size_t kMostLikelyChannels = 8;
    std::ranges::replace(roles_, 'w', !has('c') && steps("w").size() <= kMostLikelyChannels ? 'c' : kUnexplained);
  }

  bool has(char role) const { return roles_.find(role) != std::string::npos; }
  bool tells_files_apart() const { return steps("czt?").size() == files_.size(); }

  /// Such as a running number, a time stamp, or a wavelength beside the channel.
  void ignore_redundant_numbers() {
    for (auto role = roles_.rbegin(); role != roles_.rend(); ++role) {
      if (*role != kUnexplained) continue;
      *role = kUnused;
      if (!tells_files_apart()) *role = kUnexplained;
    }
  }

  NameNumbers numbers_of(std::size_t file, std::string_view roles) const {
    NameNumbers picked;
    for (std::size_t i = 0; i < roles_.size(); ++i) {
      if (roles.find(roles_[i]) != std::string_view::npos) picked.push_back(numbers_[file][i]);
    }
    return picked;
  }

  /// The different numbers that have these roles, each with the first file that has them.
  std::map<NameNumbers, std::size_t> steps(std::string_view roles) const {
    std::map<NameNumbers, std::size_t> found;
    for (std::size_t file = 0; file < files_.size(); ++file) found.emplace(numbers_of(file, roles), file);
    return found;
  }

 private:
  static char role_after(std::string_view word) {
    if (is_one_of(word, {"z", "slice", "plane"})) return 'z';
    if (is_one_of(word, {"t", "tp", "tm", "time", "timepoint"})) return 't';
    if (is_one_of(word, {"ch", "chn", "chan", "channel"})) return 'c';
    return is_one_of(word, {"c", "w"}) ? 'w' : kUnexplained;
  }

  const std::vector<Path>& files_;
  std::vector<NameNumbers> numbers_;
  std::string roles_;
};

std::string quoted_name(const Path& file) { return quote(file.filename().string()); }

void check_steps(Reading& reading, const std::vector<Path>& files, const std::vector<NameNumbers>& numbers, char role) {
  if (files.size() < 2) return;
  const std::string_view things = role == 'z' ? "slices" : role == 't' ? "frames" : "channels";
  reading.note("The {} run from {} to {}.", things, quoted_name(files.front()), quoted_name(files.back()));
  const auto counted = std::ranges::mismatch(numbers[0], numbers[1]).in1 - numbers[0].begin();
  for (std::size_t i = 1; role != 'c' && i < files.size(); ++i) {
    if (counted < std::ssize(numbers[0]) &&
        numbers[i][counted] - numbers[i - 1][counted] == numbers[1][counted] - numbers[0][counted]) {
      continue;
    }
    return reading.warn("The numbers step unevenly from {} to {}: {} may be missing, repeated or of several stacks.",
                        quoted_name(files[i - 1]), quoted_name(files[i]), things);
  }
}

FileGrid as_slices(Reading& reading, const std::vector<Path>& files) {
  std::vector<NameNumbers> numbers(files.size());
  std::ranges::transform(files, numbers.begin(), [](const Path& file) { return numbered_name(file).numbers; });
  check_steps(reading, files, numbers, 'z');
  return {{{'z', std::ssize(files)}}, files};
}

}  // namespace

std::string name_pattern(const Path& file) {
  std::vector<std::string> texts = numbered_name(file).texts;
  for (std::string& text : texts) std::ranges::replace(text, '#', '?');
  return lower_case(fmt::format("{}{}", fmt::join(texts, "#"), has_ending(file, ".png") ? ".png" : ".tif"));
}

FileGrid grid_of(Reading& reading, const std::vector<Path>& files, bool have_slices) {
  NameTable table(files);
  if (!table.has('c') && !table.has('z') && !table.has('t')) return as_slices(reading, files);
  table.ignore_redundant_numbers();
  const char unexplained = have_slices || table.has('z') ? 't' : 'z';
  const std::string_view order = unexplained == 'z' ? "c?t" : "czt?";
  double places = 1;
  for (const char role : order) places *= double(table.steps({&role, 1}).size());
  if (!table.tells_files_apart() || places >= 2 * double(files.size())) {
    reading.warn(
        "The numbers in the names do not make a grid of slices, channels and frames, so each file is a slice.");
    return as_slices(reading, files);
  }
  if (table.has(kUnexplained) && unexplained == 't') {
    reading.warn("The names hold a number that is not marked by z, ch or t, and it is taken to count frames.");
  }

  FileGrid grid{.files = std::vector<Path>(std::size_t(places)), .named = true};
  std::vector<std::size_t> place_of_file(files.size());
  std::size_t stride = 1;
  for (const char role : order) {
    std::vector<NameNumbers> numbers;
    std::vector<Path> firsts;
    for (const auto& [step, file] : table.steps({&role, 1})) {
      numbers.push_back(step);
      firsts.push_back(files[file]);
    }
    grid.axes.push_back({role == kUnexplained ? unexplained : role, std::ssize(numbers)});
    check_steps(reading, firsts, numbers, grid.axes.back().role);
    for (std::size_t i = 0; i < files.size(); ++i) {
      place_of_file[i] +=
          stride * (std::ranges::lower_bound(numbers, table.numbers_of(i, {&role, 1})) - numbers.begin());
    }
    stride *= numbers.size();
  }
  for (std::size_t i = 0; i < files.size(); ++i) grid.files[place_of_file[i]] = files[i];
  if (grid.files.size() > files.size()) {
    reading.warn("The names' numbers call for {} files, and {} are there; the others are zero.", grid.files.size(),
                 files.size());
  }
  return grid;
}

}  // namespace voxloupe::io
