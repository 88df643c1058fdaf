#include "viewer/control/pushes.hpp"
#include "viewer/control/controller.hpp"
#include "viewer/state/placement.hpp"
#include "viewer/state/volume_update.hpp"

namespace voxloupe {

void Controller::listen(OpenRequest first, std::optional<std::size_t> history_bytes) {
  pushes_ = std::make_shared<Pushes>(engine_, options_.wake, std::move(first), history_bytes);
}

std::filesystem::path Controller::listening_at() const { return pushes_ ? pushes_->listener.path() : ""; }

void Controller::put_channels_first(LayerId id) {
  if (pushes_) pushes_->inbox.put_channels_first(layer(id).volume.name);
}

void Controller::take_pushes() {
  pushes_coming_ = false;
  // Files that are being opened would take the place of a push that came before them.
  if (!pushes_ || (view().empty() && tasks_.has({TaskList::Kind::Open}))) return;
  std::map<std::string, DataId>& names = pushes_->names;
  std::erase_if(names, [&](const auto& entry) { return !store_.find(entry.second); });
  std::set<std::string> shown;
  for (const auto& [name, id] : names) {
    if (shows_data(view(), id)) shown.insert(name);
  }

  Inbox::Mail mail = pushes_->inbox.collect(shown);
  pushes_coming_ = mail.busy;
  pausing_ = mail.pausing;
  for (std::shared_ptr<const void>& entry : mail.forgotten) executor_.discard(std::move(entry));
  if (!mail.failure.empty()) workspace_.report({fmt::format("A program's volume was not taken: {}.", mail.failure)});
  for (const Arrival& arrival : mail.arrivals) {
    if (arrival.on_gpu && arrival.engine.lock() != engine_->started()) continue;  // the GPU has failed since
    const DataId id = names.try_emplace(arrival.volume.name, new_data_id()).first->second;
    const std::shared_ptr<const DataSet> old = store_.find(id);
    const bool joins = !shows_data(view(), id);
    Layer layer = (joins ? !view().empty() : old->overlay) ? arrival.as_overlay : arrival.alone;
    DataSet fresh = *layer.data;
    fresh.id = id;
    fresh.volume = arrival.volume;
    store_.put(joins ? fresh : updated(*old, fresh));
    if (!joins) continue;
    layer.id = {};
    attach({&layer, 1}, std::move(fresh));
    add_pushed(std::move(layer));
  }

  feeds_.clear();
  for (const auto& [name, id] : names) {
    if (const auto feed = mail.feeds.find(name); feed != mail.feeds.end())
      tell_of_first_bad(name, feeds_[id] = feed->second);
  }
}

void Controller::add_pushed(Layer layer) {
  if (view().empty()) {
    const OpenRequest first = std::exchange(pushes_->first, {});
    return replace_view(first_view({std::move(layer)}, view(), first.automatic), [&](View& view) {
      select(view.scene.layers, first.selection);
      if (first.adjust) first.adjust(view);
    });
  }
  if (const auto warning = misplacement(view().base(), layer.volume)) workspace_.report({*warning, false});
  // A push is nobody's edit, so undo does not take its layer away.
  const auto add = [&](View& view) {
    if (!view.empty() && !shows_data(view, layer.data->id)) add_layers(view, {layer});
  };
  add(workspace_.view);
  history_.amend(add);
}

}  // namespace voxloupe
