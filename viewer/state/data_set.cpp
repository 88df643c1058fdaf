#include "viewer/state/data_set.hpp"

#include <algorithm>
#include <atomic>

namespace voxloupe {
namespace {

constexpr std::string_view kLivePrefix = "live:";

std::atomic<std::uint64_t> last_id = 0;

}  // namespace

DataId new_data_id() { return DataId(++last_id); }
LayerId new_layer_id() { return LayerId(++last_id); }

FileRequest live_file(const std::string& name) { return {std::string(kLivePrefix) + name}; }
bool is_live(const FileRequest& file) { return file.path.native().starts_with(kLivePrefix); }

std::vector<FileRequest> files_of(const Recipe& recipe) {
  std::vector<FileRequest> files{recipe.file};
  for (const Recipe::Step& step : recipe.steps) {
    if (step.operand) std::ranges::move(files_of(*step.operand), std::back_inserter(files));
  }
  return files;
}

ShownValues::ShownValues(Layer automatic, Statistics counted)
    : look(std::move(automatic)),
      revision(look.volume.revision),
      flat(!(counted.min < counted.max)),
      statistics(std::make_shared<Statistics>(std::move(counted))) {
  look.volume = {};
  look.data = nullptr;
}

bool DataSet::needs_snapshot() const {
  if (!recipe) return is_live(file);
  return has_note(notes, Note::Kind::SourceChanged) || std::ranges::any_of(files_of(*recipe), is_live);
}

const ShownValues* DataSet::find_shown(Channels channels) const {
  const auto found = std::ranges::find(shown, channels, [](const ShownValues& values) { return values.look.channels; });
  return found == shown.end() ? nullptr : &*found;
}

const ShownValues& DataSet::shown_as(Channels channels) const {
  const ShownValues* found = find_shown(channels);
  return found != nullptr ? *found : shown.at(0);
}

void DataSet::set_shown(ShownValues values) {
  if (const ShownValues* old = find_shown(values.look.channels)) {
    shown[old - shown.data()] = std::move(values);
  } else {
    shown.push_back(std::move(values));
  }
}

void DataSet::merge_shown(std::span<const ShownValues> counted) {
  for (const ShownValues& values : counted) {
    const ShownValues* own = find_shown(values.look.channels);
    if (own == nullptr || own->revision <= values.revision) set_shown(values);
  }
}

void attach(std::span<Layer> layers, DataSet data) {
  const auto shared = std::make_shared<const DataSet>(std::move(data));
  for (Layer& layer : layers) {
    if (layer.id == LayerId{}) layer.id = new_layer_id();
    layer.volume = shared->volume;
    layer.data = shared;
  }
}

}  // namespace voxloupe
