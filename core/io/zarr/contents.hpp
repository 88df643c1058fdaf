#pragma once

#include "core/io/reader.hpp"
#include "core/io/stores/store.hpp"

namespace voxloupe::io::zarr {

/// Lists what a Zarr or N5 store holds, and reads the array or image that is asked for, or else the conventional one.
void read_store(Reading& reading, const StorePtr& store);

}  // namespace voxloupe::io::zarr
