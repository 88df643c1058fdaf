#pragma once

#include "core/io/bytes/xml.hpp"
#include "core/volume/volume.hpp"

namespace voxloupe::io {

/// Gives the volume the names and colours of the channels of OME-XML's Pixels, and their time step.
void take_ome_looks(pugi::xml_node pixels, Volume& volume);

}  // namespace voxloupe::io
