// The formats that are built on HDF5. formats/hdf5.cpp tells them apart.
#pragma once

#include "core/io/hdf5/container.hpp"
#include "core/io/reader.hpp"

namespace voxloupe::io::hdf5 {

/// One dataset of a plain, NeXus, netCDF-4 or MATLAB file.
void read_dataset(Reading& reading, const ContainerPtr& container, const Node& root);

bool is_imaris(Container& container, const Node& root);
void read_imaris(Reading& reading, const ContainerPtr& container);

bool is_bdv(Container& container, const Node& root);
void read_bdv(Reading& reading, const ContainerPtr& container, const Node& root);

void read_minc(Reading& reading, const ContainerPtr& container);
void read_vtkhdf(Reading& reading, const ContainerPtr& container);

/// Tells the user of the other files that links have led to. Call it last.
void note_links(Reading& reading, Container& container);

}  // namespace voxloupe::io::hdf5
