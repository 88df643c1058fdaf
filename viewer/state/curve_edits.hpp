#pragma once

#include "core/scene/presets.hpp"

namespace voxloupe {

/// How high an opacity is drawn, from 0 to 1. The lower half of the height spans opacities up to 1/8, since a ray
/// crosses many voxels and so small opacities matter most.
double height_of_opacity(double opacity);
float opacity_at_height(double height);

/// Adds a point on the curve, which leaves it as it looks, and returns its index.
std::size_t add_curve_point(TransferFunction& curve, double value);

/// The point stays between its neighbours.
void move_curve_point(TransferFunction& curve, std::size_t index, double value, float opacity);

/// The last two points stay.
void remove_curve_point(TransferFunction& curve, std::size_t index);

void shift_curve(TransferFunction& curve, double by);

/// Also colours the curve and the isosurface from the map, so that 3D matches the slices.
void set_colormap(Layer& layer, Colormap map);

/// What a histogram spans: the window, the curve, and the values but for far outliers. Never empty.
ValueRange plotted_range(const Layer& layer, const Statistics& statistics);

/// Logarithmic heights from 0 to 1, of at most `most` equal bars. Whole numbers that are few get a bar each.
std::vector<double> histogram_heights(const Statistics& statistics, ValueRange range, int most);

/// Also takes away what an earlier preset had brought.
void choose_preset(Layer& layer, Preset preset, const Statistics& statistics);
/// A window that does not suit the new scale becomes the automatic one.
void switch_log_scale(Layer& layer, const Statistics& statistics);

}  // namespace voxloupe
