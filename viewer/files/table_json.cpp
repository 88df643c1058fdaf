#include "viewer/files/table_json.hpp"

#include <nlohmann/json.hpp>

namespace voxloupe {

std::string table_json(std::span<const RegionStatistics> rows) {
  using Json = nlohmann::ordered_json;
  Json list = Json::array();
  for (const RegionStatistics& row : rows) {
    Json& object = list.emplace_back();
    if (row.frame) object["frame"] = *row.frame;
    object["label"] = row.label ? Json(*row.label) : Json();
    object["name"] = row.name;
    object["voxels"] = row.voxels;
    object["volume"] = row.volume;
    object["mean"] = row.mean;
    object["sd"] = row.sd;
    object["min"] = row.min;
    object["max"] = row.max;
    object["centroid"] = std::array{row.centroid.x, row.centroid.y, row.centroid.z};
    object["nonfinite"] = row.nonfinite;
    if (row.fraction_above) object["fraction_above"] = *row.fraction_above;
  }
  return list.dump(-1, ' ', false, Json::error_handler_t::replace);
}

}  // namespace voxloupe
