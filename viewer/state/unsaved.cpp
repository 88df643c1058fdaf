#include "viewer/state/unsaved.hpp"

#include <set>

namespace voxloupe {
namespace {

std::vector<double> coordinates_of(const Measurement& measurement) {
  std::vector<double> all;
  for (const glm::dvec3& point : measurement.points) all.insert(all.end(), {point.x, point.y, point.z});
  return all;
}

}  // namespace

void SavedWork::add_view(const View& view) {
  measurements_ = view.measurements;
  keyframes_ = view.keyframes;
  regions_ = view.regions;
  for (const Layer& layer : view.scene.layers) add_voxels(layer);
}

std::vector<std::string> SavedWork::lacking(const View& view, const std::map<DataId, Feed>& feeds) const {
  std::vector<std::string> things;
  for (const Layer& layer : view.scene.layers) {
    const DataSet& data = *layer.data;
    const auto saved = revisions_.find(data.id);
    if (saved != revisions_.end() && saved->second == layer.volume.revision) continue;
    const auto feed = feeds.find(data.id);
    if (data.recipe) things.push_back("The result " + layer.volume.name);
    if (data.is_pushed() && (feed == feeds.end() || feed->second.rate == 0)) {
      things.push_back("The live layer " + layer.volume.name);
    }
  }
  std::set<std::vector<double>> saved;
  for (const Measurement& measurement : measurements_) saved.insert(coordinates_of(measurement));
  const auto count =
      std::ranges::count_if(view.measurements, [&](const auto& one) { return !saved.contains(coordinates_of(one)); });
  if (count > 0) things.push_back(fmt::format("{} measurement{}", count, count > 1 ? "s" : ""));
  if (!view.keyframes.empty() && view.keyframes != keyframes_) things.emplace_back("The keyframes");
  const auto regions =
      std::ranges::count_if(view.regions, [&](const Region& one) { return std::ranges::count(regions_, one) == 0; });
  if (regions > 0) things.push_back(fmt::format("{} region{}", regions, regions > 1 ? "s" : ""));
  return things;
}

}  // namespace voxloupe
