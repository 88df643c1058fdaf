#include <algorithm>

#include "core/io/bytes/compression.hpp"
#include "core/io/bytes/text.hpp"
#include "core/io/dicom/segments.hpp"
#include "core/io/dicom/suv.hpp"
#include "core/io/formats/formats.hpp"
#include "core/io/paths.hpp"
#include "core/support/letters.hpp"
#include "core/support/parallel.hpp"

namespace voxloupe::io {
namespace {

using dicom::Image;

constexpr double kHeadersShare = 0.2;  // of the progress

// One damaged file among others is left out with a warning; the one that was asked for is not.
std::vector<Image> describe_all(Reading& reading, dicom::Workers& workers, const std::vector<Path>& files) {
  std::vector<std::vector<Image>> found(files.size());
  std::vector<std::string> faults(files.size());
  in_parallel(files.size(), stage(reading.progress, 0, kHeadersShare), [&](std::size_t i) {
    try {
      const std::string head = File(files[i]).head(kHeadBytes);
      if (files[i] == reading.path || is_dicom(head) || has_ending(files[i], ".dcm .dcm.gz .ima .dicom")) {
        found[i] = dicom::images_of(workers.describe(files[i]), i);
      }
    } catch (const WorkerUnavailable&) {
      throw;
    } catch (const Error& error) {
      if (files[i] == reading.path) throw;
      faults[i] = fmt::format("{}: {}", files[i].filename().string(), error.what());
    }
  });

  std::vector<Image> images;
  for (std::vector<Image>& some : found) std::ranges::move(some, std::back_inserter(images));
  std::erase(faults, "");
  if (faults.empty()) return images;
  if (images.empty()) fail("{}", faults[0]);
  reading.warn("Files that cannot be read are left out: {}. The first is {}.", faults.size(), faults[0]);
  reading.loaded.notes.back().kind = Note::Kind::UnreadFiles;
  return images;
}

// False where none of the files holds an image.
bool read_series(Reading& reading, const std::vector<Path>& files) {
  dicom::Workers workers(reading.progress.stop);
  const std::vector<dicom::Series> all = dicom::group_into_series(describe_all(reading, workers, files));
  if (all.empty()) return false;

  // The largest series that the opened file belongs to; for a folder, the largest of all, or of its PET for SUV.
  const std::size_t opened = std::ranges::find(files, reading.path) - files.begin();
  const auto rank = [&](const dicom::Series& series) {
    return std::tuple(std::ranges::count(series, opened, &Image::file) > 0,
                      reading.options.suv && dicom::is_pet(series[0]), series.size());
  };
  const auto usual = std::ranges::max_element(all, {}, rank);
  if (opened < files.size() && !std::get<0>(rank(*usual))) return false;
  std::vector<std::string> descriptions(all.size());
  std::ranges::transform(all, descriptions.begin(), dicom::describe);
  const int chosen = choose_series(reading, std::move(descriptions), int(usual - all.begin()));

  reading.loaded.format = "DICOM";
  const Progress progress = stage(reading.progress, kHeadersShare, 1);
  const dicom::Decoder decode = dicom::decoder_of(reading, workers, files, progress);
  if (dicom::is_segmentation(all[chosen][0])) {
    dicom::read_segments(reading, all[chosen], decode);
  } else {
    dicom::read_slices(reading, dicom::arrange(reading, all[chosen]), decode);
  }
  return true;
}

// Discs and archives keep their images a few folders down.
void add_files_below(const Path& folder, int depth, const Progress& progress, std::vector<Path>& files) {
  constexpr std::size_t kMostSearched = 200'000;
  std::error_code unreadable;
  for (const auto& entry : std::filesystem::directory_iterator(folder, unreadable)) {
    if (entry.path().filename().string().starts_with('.')) continue;
    if (files.size() == kMostSearched) fail("it holds more than {} files; open a folder inside it", kMostSearched);
    if (entry.is_regular_file(unreadable)) files.push_back(entry.path());
    if (depth > 0 && entry.is_directory(unreadable) && !entry.is_symlink(unreadable)) {
      progress.report(0);
      add_files_below(entry.path(), depth - 1, progress, files);
    }
  }
}

// As much as the start of a gzipped file gives.
std::string gunzipped_head(std::string_view head) {
  std::string plain(kHeadBytes, '\0');
  try {
    plain.resize(inflated(std::make_shared<ViewStream>(head))->read_some(std::as_writable_bytes(std::span(plain))));
  } catch (const Error&) {
    plain.clear();
  }
  return plain;
}

bool is_plain_dicom(std::string_view head) {
  if (head.size() >= 132 && head.substr(128, 4) == "DICM") return true;
  // Without a preamble, a file starts with an element of group 2 or 8, and soon names a standard class.
  return head.size() > 2 && (head[0] == 2 || head[0] == 8) && head[1] == 0 &&
         head.find("1.2.840.10008.") != std::string_view::npos;
}

}  // namespace

bool is_dicom(std::string_view head) {
  return is_plain_dicom(head) || (is_gzip(head) && is_plain_dicom(gunzipped_head(head)));
}

void read_dicom(Reading& reading) {
  if (lower_case(reading.path.filename().string()) == "dicomdir") {
    if (!read_dicom_tree(reading, folder_of(reading.path))) fail("there are no DICOM images beside it");
    return;
  }
  std::vector<Path> files = files_in(folder_of(reading.path));
  const auto own = std::ranges::find(files, reading.path.filename(), &Path::filename);
  (own == files.end() ? files.emplace_back() : *own) = reading.path;
  if (!read_series(reading, files)) fail("this DICOM file holds no image");
}

bool read_dicom_folder(Reading& reading) { return read_series(reading, files_in(reading.path)); }

bool read_dicom_tree(Reading& reading, const Path& folder) {
  constexpr int kDepth = 5;
  std::vector<Path> files;
  add_files_below(folder, kDepth, reading.progress, files);
  std::erase(files, reading.path);
  std::ranges::sort(files);
  return read_series(reading, files);
}

}  // namespace voxloupe::io
