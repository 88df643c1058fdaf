#pragma once

#include "core/engine/shared_engine.hpp"
#include "viewer/script/wire.hpp"

namespace voxloupe::script {

/// Takes the array that comes with a call, and returns it as a volume with no name and no geometry. Its voxels come
/// through the socket or by CUDA IPC; or they stay in the script, which gives chunks through the sockets in `files`.
Volume receive_array(int socket, const Json& description, std::vector<io::Descriptor> files, SharedEngine& engine);

}  // namespace voxloupe::script
