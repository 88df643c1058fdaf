#include <algorithm>
#include <atomic>
#include <cstring>
#include <map>

#include "core/io/bytes/text.hpp"
#include "core/io/dicom/series.hpp"
#include "core/io/dicom/workers.hpp"
#include "core/io/formats/formats.hpp"
#include "core/io/parallel.hpp"
#include "core/io/paths.hpp"
#include "core/io/scratch_array.hpp"
#include "core/volume/memory_source.hpp"

namespace voxloupe::io {
namespace {

using dicom::Image;

constexpr double kHeadersShare = 0.2;  // of the progress

/// Runs `work` with the file's name before any Error, unless that is the name the whole message will start with.
template <class Work>
void about(const Reading& reading, const Path& file, const Work& work) {
  file == reading.path ? work() : naming(file.filename(), work);
}

// One damaged file among others is left out with a warning; the one that was asked for is not.
std::vector<Image> describe_all(Reading& reading, dicom::Workers& workers, const std::vector<Path>& files) {
  std::vector<std::vector<Image>> found(files.size());
  std::vector<std::string> faults(files.size());
  in_parallel(files.size(), stage(reading.progress, 0, kHeadersShare), [&](std::size_t i) {
    try {
      const std::string head = File(files[i]).head(kHeadBytes);
      if (files[i] == reading.path || is_dicom(head) || has_ending(files[i], ".dcm .ima .dicom")) {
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

void store(const Image& image, std::span<const std::byte> stored, const Volume& volume, std::byte* out) {
  if (image.shape.type == volume.layout.type && image.scale == volume.scale) {
    std::memcpy(out, stored.data(), stored.size());
    return;
  }
  with_type(image.shape.type, [&]<class T>(T) {
    const std::span<const T> values(reinterpret_cast<const T*>(stored.data()), stored.size() / sizeof(T));
    std::ranges::transform(values, reinterpret_cast<float*>(out),
                           [&](T value) { return image.scale.real(double(value)); });
  });
}

/// Frames of one file that one worker decodes.
struct Job {
  const Image* first;
  int frames;
};

// Every worker reads the whole of its file, so only compressed frames are worth sharing out.
std::vector<Job> jobs_for(const std::multimap<std::pair<std::size_t, int>, std::size_t>& slots,
                          const std::vector<Image>& slices) {
  constexpr std::size_t kMostWorkersForOneFile = 8;
  const int share = int(slots.size() / std::min(core_count(), kMostWorkersForOneFile) + 1);
  std::vector<Job> jobs;
  for (const auto& [key, slot] : slots) {
    const Image& image = slices[slot];
    if (jobs.empty() || jobs.back().first->file != image.file ||
        (image.compressed && image.frame - jobs.back().first->frame >= share)) {
      jobs.push_back({&image, 0});
    }
    jobs.back().frames = image.frame - jobs.back().first->frame + 1;
  }
  return jobs;
}

void decode_all(Reading& reading, dicom::Workers& workers, const std::vector<Path>& files,
                const std::vector<Image>& slices) {
  Volume& volume = reading.volume();
  const VoxelLayout& layout = volume.layout;
  const std::vector<Axis> axes{
      {'c', layout.channels}, {'x', layout.dims.x}, {'y', layout.dims.y}, {'z', layout.dims.z}, {'t', volume.frames}};
  const auto scratch = ScratchArray::take_if_wanted(reading, {.type = layout.type, .axes = axes});
  const auto memory = scratch ? nullptr : std::make_shared<MemorySource>(layout, volume.frames);
  if (memory) volume.source = memory;
  const std::size_t slice_bytes = layout.frame_bytes() / layout.dims.z;
  const auto fill_slot = [&](std::size_t slot, std::span<const std::byte> stored) {
    if (memory) return store(slices[slot], stored, volume, memory->data() + slot * slice_bytes);
    std::vector<std::byte> slice(slice_bytes);
    store(slices[slot], stored, volume, slice.data());
    scratch->write(slot * slice_bytes, slice);
  };
  std::multimap<std::pair<std::size_t, int>, std::size_t> slots;
  for (std::size_t i = 0; i < slices.size(); ++i) slots.insert({{slices[i].file, slices[i].frame}, i});

  const std::vector<Job> jobs = jobs_for(slots, slices);
  const Progress progress = stage(reading.progress, kHeadersShare, 1);
  std::atomic<std::size_t> done = 0;
  in_parallel(jobs.size(), {}, [&](std::size_t i) {
    const Image& first = *jobs[i].first;
    about(reading, files[first.file], [&] {
      workers.decode(files[first.file], first.frame, jobs[i].frames, first.shape.stacked({}).bytes(),
                     [&](int frame, std::span<const std::byte> stored) {
                       for (auto [slot, end] = slots.equal_range({first.file, frame}); slot != end; ++slot) {
                         fill_slot(slot->second, stored);
                         progress.report(double(++done) / double(slices.size()));
                       }
                     });
    });
  });
}

// False where none of the files holds an image.
bool read_series(Reading& reading, const std::vector<Path>& files) {
  dicom::Workers workers(reading.progress.stop);
  const std::vector<dicom::Series> all = dicom::group_into_series(describe_all(reading, workers, files));
  if (all.empty()) return false;

  // The largest series that the opened file belongs to; for a folder, the largest of all.
  const std::size_t opened = std::ranges::find(files, reading.path) - files.begin();
  const auto rank = [&](const dicom::Series& series) {
    return std::pair(std::ranges::count(series, opened, &Image::file) > 0, series.size());
  };
  const auto usual = std::ranges::max_element(all, {}, rank);
  if (opened < files.size() && !rank(*usual).first) return false;
  std::vector<std::string> descriptions(all.size());
  std::ranges::transform(all, descriptions.begin(), dicom::describe);
  const int chosen = choose_series(reading, std::move(descriptions), int(usual - all.begin()));

  reading.loaded.format = "DICOM";
  decode_all(reading, workers, files, dicom::arrange(reading, all[chosen]));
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

}  // namespace

bool is_dicom(std::string_view head) {
  if (head.size() >= 132 && head.substr(128, 4) == "DICM") return true;
  // Without a preamble, a file starts with an element of group 2 or 8, and soon names a standard class.
  return head.size() > 2 && (head[0] == 2 || head[0] == 8) && head[1] == 0 &&
         head.find("1.2.840.10008.") != std::string_view::npos;
}

void read_dicom(Reading& reading) {
  if (lower(reading.path.filename().string()) == "dicomdir") {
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
