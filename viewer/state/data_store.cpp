#include "viewer/state/data_store.hpp"

#include "viewer/state/volume_update.hpp"

namespace voxloupe {

std::shared_ptr<const DataSet> DataStore::find(DataId id) const {
  const auto found = latest_.find(id);
  return found == latest_.end() ? nullptr : found->second;
}

void DataStore::put(DataSet data) {
  const DataId id = data.id;
  latest_.insert_or_assign(id, std::make_shared<DataSet>(std::move(data)));
  mark_outdated_results();
}

void DataStore::bind(View& view) {
  for (std::size_t i = 0; i < view.scene.layers.size(); ++i) {
    const std::shared_ptr<const DataSet> own = view.scene.layers[i].data;
    const auto [latest, is_new] = latest_.try_emplace(own->id, own);
    if (is_new) mark_outdated_results();
    if (latest->second != own) fit_layer(view, i, latest->second);
  }
}

std::vector<std::shared_ptr<const DataSet>> DataStore::remove_unless(const std::function<bool(DataId)>& needed) {
  std::vector<std::shared_ptr<const DataSet>> removed;
  for (const auto& [id, data] : latest_) {
    if (!needed(id)) removed.push_back(data);
  }
  for (const auto& data : removed) latest_.erase(data->id);
  return removed;
}

void DataStore::mark_outdated_results() {
  const auto has_changed = [&](const auto& input) {
    const std::shared_ptr<const DataSet> now = find(input.first);
    return now && now->volume.revision != input.second;
  };
  for (auto& [id, data] : latest_) {
    if (std::ranges::none_of(data->inputs, has_changed) || has_note(data->notes, Note::Kind::SourceChanged)) continue;
    auto marked = std::make_shared<DataSet>(*data);
    marked->notes.push_back(
        {"Its source has changed since. This is the result of the earlier voxels.", true, Note::Kind::SourceChanged});
    data = std::move(marked);
  }
}

View unbound(View view) {
  for (Layer& layer : view.scene.layers) {
    // fit_layer compares the volume's shape and the automatic look with the later ones.
    auto outline = std::make_shared<DataSet>(DataSet{layer.data->id});
    if (!layer.data->shown.empty())
      outline->shown.emplace_back(layer.data->shown_as(layer.channels)).statistics.reset();
    layer.volume.source.reset();
    layer.data = std::move(outline);
  }
  return view;
}

}  // namespace voxloupe
