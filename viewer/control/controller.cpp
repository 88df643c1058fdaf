#include "viewer/control/controller.hpp"

#include <malloc.h>

#include "core/engine/texels.hpp"
#include "core/support/failure.hpp"

namespace voxloupe {

Controller::Controller(Options options)
    : options_(std::move(options)),
      engine_(std::make_shared<SharedEngine>(options_.backend)),
      executor_(options_.wake) {
  engine_start_ = executor_.submit({Priority::File}, [engine = engine_](const Progress&) { return !!engine->get(); });
  if (for_window()) executor_.start_threads();
}

Controller::~Controller() = default;

void Controller::update() {
  if (engine_start_.done()) engine_start_.take();
  leave_failed_gpu();
  follow_store();
  tasks_.collect(holds_statistics ? std::optional(TaskList::Kind::Count) : std::nullopt,
                 std::bind_front(&Controller::report_failure, this));
  history_.observe_alone(workspace_.view);
  if (for_command()) return;

  follow_store();
  if (for_window()) watches_.update(workspace_, store_);
  take_pushes();
  follow_store();
  if (for_window() || pushes_) statistics_.update(view());

  auto unused = store_.remove_unless([&](DataId id) { return history_.needs(id); });
  if (unused.empty()) return;
  const auto free_them = [](decltype(unused)* data) {
    delete data;
    malloc_trim(0);  // they leave holes in the heap
  };
  executor_.discard(std::shared_ptr<const void>(new auto(std::move(unused)), free_them));
}

void Controller::follow_store() {
  store_.bind(workspace_.view);
  history_.follow(store_);
}

void Controller::renew(DataSet data) {
  store_.put(std::move(data));
  follow_store();
}

void Controller::finish() {
  for (update(); !tasks_.empty(); update()) executor_.wait_until([&] { return tasks_.any_done(); });
}

Clock::time_point Controller::next_due() const {
  // A rate that is shown must end when the pushes do.
  const bool flows = std::ranges::any_of(feeds_, [](const auto& entry) { return entry.second.rate > 0; });
  return std::min(
      {flows ? Clock::now() + kFeedPause / 2 : Clock::time_point::max(), statistics_.next_due(), watches_.next_due()});
}

bool Controller::at_rest() const {
  return tasks_.empty() && !watches_.busy() && !pushes_coming_ && statistics_.next_due() == Clock::time_point::max();
}

const Layer& Controller::layer(LayerId id) const {
  const std::optional<std::size_t> index = view().index_of(id);
  if (!index) fail("The layer has been removed.");
  return view().scene.layers[*index];
}

void Controller::report_failure(TaskList::Kind kind, const std::string& title, const std::exception& error) {
  if (for_command()) throw;
  const bool writes = kind == TaskList::Kind::Save || kind == TaskList::Kind::Export;
  if (writes) ++failed_writes_;
  if (leave_failed_gpu() && !writes) return;  // which says it better
  const bool is_whole = dynamic_cast<const Error*>(&error) != nullptr || title.empty();
  workspace_.report({is_whole ? sentence_of(error) : fmt::format("{}: {}", title, sentence_of(error))});
}

bool Controller::leave_failed_gpu() {
  const std::shared_ptr<Engine> failed = for_command() ? nullptr : engine_->started();
  const std::string cause = failed ? failed->backend().fault() : "";
  if (cause.empty()) return false;
  engine_->change_to_cpu("the GPU failed: " + cause);
  tasks_.cancel({TaskList::Kind::Edit});
  drop_layers_of(failed->backend(), cause);
  return true;
}

/// Takes the layers that lived only on the GPU out of the view and of undo, and tells the user.
void Controller::drop_layers_of(const Backend& failed, const std::string& cause) {
  follow_store();
  const auto is_lost = [&](const Layer& layer) {
    return own_texture(failed, store_.find(layer.data->id)->volume) != nullptr;
  };
  std::string names;
  for (const Layer& layer : view().scene.layers) {
    if (is_lost(layer)) names += (names.empty() ? "" : ", ") + layer.volume.name;
  }
  const auto drop = [&](View& view) {
    std::vector<Layer>& layers = view.scene.layers;
    if (std::ranges::none_of(layers, is_lost)) return;
    remove_layers(view, is_lost);
    if (view.empty()) {
      view = {.slice_size = view.slice_size, .volume_size = view.volume_size};
      return;
    }
    layers.front().visible |= visible_layer_count(view) == 0;  // a result had hidden its source
  };
  drop(workspace_.view);
  history_.amend(drop);
  const std::string lost =
      names.empty() ? "No layer is lost." : fmt::format("These were only on the GPU, and are gone: {}.", names);
  workspace_.report({fmt::format("The GPU failed ({}), so the CPU draws from now on. {}", cause, lost)});
}

}  // namespace voxloupe
