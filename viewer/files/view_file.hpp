#pragma once

#include "viewer/state/layers.hpp"
#include "viewer/state/workspace.hpp"

namespace voxloupe {

/// What a view file holds. Once it is read, each layer has a data set that says where it comes from, but no voxels:
/// see open_view.
struct SavedView {
  View view;
  double line_width = 1;                   // of contours and outlines, in pixels of a picture of the view's slice_size
  std::optional<Arrangement> arrangement;  // of the window
  int selected = 0;
  std::vector<std::string> warnings;  // from reading
};

SavedView saved_view_of(const Workspace& workspace);
/// Gives a workspace all that was saved with the view, apart from the view itself.
void restore_window(Workspace& workspace, const SavedView& saved);

/// Whether a FILE argument is a view: a file that ends in .json and is no store's metadata, or the JSON itself.
bool is_view(const std::filesystem::path& argument);
bool is_inline_view(const std::filesystem::path& argument);
/// What messages call it.
std::string view_name(const std::filesystem::path& argument);

/// An Error's message names the file and the cause.
SavedView read_view(const std::filesystem::path& argument);

/// The http:// and https:// addresses that a view's layers are read or made from.
std::vector<std::filesystem::path> addresses_in(const View& view);

/// What to write to a file, with paths relative to it. Throws Error where that could not be read back.
std::string view_file_text(const std::filesystem::path& path, const SavedView& saved);

/// On one line, and with absolute paths.
std::string inline_view(const SavedView& saved);

}  // namespace voxloupe
