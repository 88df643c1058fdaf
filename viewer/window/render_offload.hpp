#pragma once

namespace voxloupe {

/// Whether the current OpenGL context is on another maker's GPU while NVIDIA's driver runs too, as on a hybrid laptop,
/// and the user has not chosen between them.
bool suits_render_offload();

/// Has NVIDIA's GPU draw the windows of displays that are opened from now on (PRIME render offload), or takes that
/// back. Where the display cannot do it, creating an OpenGL context then fails.
void set_render_offload(bool wanted);

}  // namespace voxloupe
