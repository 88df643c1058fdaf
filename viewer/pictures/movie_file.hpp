#pragma once

#include <functional>

#include "core/io/bytes/file.hpp"
#include "core/support/host_device.hpp"
#include "core/support/progress.hpp"

namespace voxloupe {

/// Says that ffmpeg is not installed, or is empty. It starts no program, so the window's thread may call it.
std::string movie_obstacle();

/// Takes a frame's RGBA pixels, with row 0 on top.
using FrameSink = std::function<void(std::span<const std::uint32_t>)>;

/// Has ffmpeg encode the frames that `produce` gives its sink as H.264, in an .mp4 that appears whole or not at all.
/// Both sides of `size` must be even. If ffmpeg lacks the encoder, it throws Error before it calls `produce`.
void save_movie(const std::filesystem::path& path, glm::ivec2 size, double frames_per_second,
                const std::stop_token& stop, const std::function<void(const FrameSink&)>& produce);

}  // namespace voxloupe
