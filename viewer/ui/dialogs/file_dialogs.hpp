#pragma once

#include <functional>

#include "viewer/control/loading.hpp"
#include "viewer/ui/dialogs/dialog.hpp"

namespace voxloupe {

/// With `as_overlay`, Enter and a double click lay the file over what is open.
std::unique_ptr<Dialog> make_open_dialog(Ui& ui, bool as_overlay);

/// For a file that is no volume.
struct PickRequest {
  std::string title;
  const char* tip;                   // of the button that opens it
  std::vector<std::string> endings;  // of the files that are listed at first
  std::function<void(Ui&, const std::filesystem::path&)> open;
};

std::unique_ptr<Dialog> make_pick_dialog(Ui& ui, PickRequest request);

struct SaveRequest {
  using Path = std::filesystem::path;

  std::string title;
  Path name;                         // proposed; a bare name starts in the folder that was last used
  std::vector<std::string> endings;  // such as ".csv"; the first is added to a name that has none of them
  /// Is called once the user has agreed to replace what exists. What it throws is shown in the dialog, which stays.
  std::function<void(Ui&, const Path&)> save;
  /// The files that would be written, where they are not the one named. May be empty.
  std::function<std::vector<Path>(const Path&)> files;
};

std::unique_ptr<Dialog> make_save_dialog(Ui& ui, SaveRequest request);
/// Saves the text `csv`, and proposes the file `name`.
std::unique_ptr<Dialog> make_csv_dialog(Ui& ui, std::string title, const std::string& name, std::string csv);

// These two need a view that is not empty.
std::unique_ptr<Dialog> make_export_dialog(const Ui& ui);
std::unique_ptr<Dialog> make_command_dialog(const Ui& ui);

/// Asks what the controller must know to open a file, with one of the dialogs below, and then opens it.
std::unique_ptr<Dialog> make_question_dialog(Ui& ui, const OpenQuestion& question);

/// Asks what a headerless file holds.
std::unique_ptr<Dialog> make_raw_dialog(const std::filesystem::path& path, std::uint64_t bytes,
                                        const LoadOptions& first, std::function<void(const LoadOptions&)> open);

/// These ask which of the series, or of the datasets, that `read` lists to open.
std::unique_ptr<Dialog> make_series_dialog(const LoadedVolume& read, std::function<void(int)> open);
std::unique_ptr<Dialog> make_dataset_dialog(const LoadedVolume& read, std::function<void(int)> open);

/// Asks whether data may be fetched from these addresses.
std::unique_ptr<Dialog> make_address_dialog(std::vector<std::filesystem::path> addresses, std::function<void()> open);

}  // namespace voxloupe
