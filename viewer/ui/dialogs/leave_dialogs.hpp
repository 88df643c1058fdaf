#pragma once

#include "viewer/ui/ui.hpp"

namespace voxloupe {

// Each of these asks the user once before it would lose unsaved work, and may open a dialog.

/// Waits for saves and exports too.
void quit(Ui& ui);

/// Unless they are all overlays, the first file replaces the view. `remembered` is as in OpenRequest.
void open_files(Ui& ui, std::vector<FileRequest> files, bool as_overlays, bool remembered = false);

/// Opens the view that an earlier run has left behind.
void restore_view(Ui& ui);

/// `then` is called once the view has been written. It may be empty.
void save_view(Ui& ui, bool under_new_name, const std::function<void(Ui&)>& then = {});

}  // namespace voxloupe
