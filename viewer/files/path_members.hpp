#pragma once

#include "viewer/files/view_members.hpp"

namespace voxloupe {

/// Reads an .hdr file. While that is unchanged, it gives the same image again.
std::shared_ptr<const SkyImage> load_sky(const std::filesystem::path& path);

/// All but whether paths are traced, which a view says as a mode. Reading them loads the sky's file.
void path_members(Record& record, PathStyle& style, const MovePath& move);

}  // namespace voxloupe
