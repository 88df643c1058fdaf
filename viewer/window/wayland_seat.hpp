#pragma once

namespace voxloupe {

/// Whether the Wayland compositor answers, and has no seat: no place for a keyboard or a pointer, as when it is
/// headless.
bool wayland_lacks_seat();

}  // namespace voxloupe
