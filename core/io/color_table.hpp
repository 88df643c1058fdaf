// Tables of the names and colours of labels.
#pragma once

#include <filesystem>

#include "core/volume/volume.hpp"

namespace voxloupe {

/// A colour table of 3D Slicer, as text or CSV, or of FreeSurfer, or ITK-SNAP's label descriptions. The looks are in
/// the order of their labels, without 0. Throws Error where it has none.
std::vector<LabelLook> load_color_table(const std::filesystem::path& path);

namespace io {

/// The first LabelTable of the XML that Caret, Workbench and TotalSegmentator put into NIfTI files. Empty for other
/// text.
std::vector<LabelLook> xml_label_table(std::string text);

}  // namespace io
}  // namespace voxloupe
