#pragma once

#include <functional>

#include "viewer/state/data_set.hpp"

namespace voxloupe {

/// What the window remembers from one run to the next.
struct Settings {
  glm::ivec2 window_size{0};        // in pixels at scale 1; zero where none is known
  std::vector<FileRequest> recent;  // the latest first

  /// Puts a file first among the recent ones.
  void add_recent(FileRequest file);
};

/// The XDG state folder of voxloupe, which holds the settings. Empty where the environment names neither one nor a
/// home.
std::filesystem::path state_folder();
/// Makes it, for its owner alone, unless it is there.
void create_state_folder();

/// The defaults, where the file is absent, damaged or of a newer version.
Settings remembered();

/// Renames a damaged file, so that a new one can be written and nothing is lost. Returns what to tell the user, if so.
std::optional<std::string> set_damaged_settings_aside();

/// Edits what the file holds now, since other windows write it too. One that is damaged or of a newer version is left
/// alone, and one that cannot be written costs only the remembering.
void remember(const std::function<void(Settings&)>& edit);

}  // namespace voxloupe
