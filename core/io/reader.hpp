#pragma once

#include <string_view>

#include "core/io/bytes/file.hpp"
#include "core/io/load.hpp"

namespace voxloupe::io {

/// One load under way: what was asked for, and the result so far. A reader's Errors leave out the file's name.
struct Reading {
  Path path;
  const LoadOptions& options;
  const Progress& progress;
  LoadedVolume loaded;
  bool takes_axes = false;  // the reader has heeded LoadOptions::axes

  Volume& volume() { return loaded.volume; }
  Geometry& geometry() { return loaded.volume.geometry; }
  /// Says that the volume depends on a further file.
  void uses(const Path& part) { loaded.origin.parts.push_back(std::filesystem::absolute(part)); }

  template <class... Args>
  void note(fmt::format_string<Args...> sentence, Args&&... args) {
    loaded.notes.push_back({fmt::format(sentence, std::forward<Args>(args)...)});
  }

  template <class... Args>
  void warn(fmt::format_string<Args...> sentence, Args&&... args) {
    loaded.notes.push_back({fmt::format(sentence, std::forward<Args>(args)...), true});
  }
};

/// Sets the volume's scale, or warns where it cannot be one.
void take_scale(Reading& reading, const ValueScale& scale);

/// Offers the user the series with these descriptions, and returns the one asked for, or else `fallback`.
int choose_series(Reading& reading, std::vector<std::string> descriptions, int fallback);

/// A container's array, with its `shape` in the order that the container lists it.
Dataset array_dataset(std::string path, const std::vector<std::int64_t>& shape, std::string_view type);

/// Offers the user a container's datasets, and returns the index of the one asked for; or else `conventional`, which
/// the format itself names; or else the largest. Slashes at the ends of paths do not count.
std::size_t choose_dataset(Reading& reading, std::vector<Dataset> datasets,
                           std::optional<std::size_t> conventional = std::nullopt);

/// Runs `work`, and starts the message of any Error with `name`.
template <class Work>
decltype(auto) naming(const Path& name, const Work& work) {
  try {
    return work();
  } catch (const NeedsRawLayout& error) {
    throw NeedsRawLayout(fmt::format("{}: {}", name.string(), error.what()));
  } catch (const Error& error) {
    fail("{}: {}", name.string(), error.what());
  } catch (const std::filesystem::filesystem_error& error) {
    fail("{}: {}", name.string(), error.code().message());
  } catch (const std::bad_alloc&) {
    fail("{}: there is not enough memory", name.string());
  }
}

/// The same for one of the files that a volume is read from. The file that was opened is named by load_volume.
template <class Work>
void naming_part(const Reading& reading, const Path& file, const Work& work) {
  file == reading.path ? work() : naming(file.filename(), work);
}

}  // namespace voxloupe::io
