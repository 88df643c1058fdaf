#include "viewer/ui/history_actions.hpp"

#include "viewer/state/recipes.hpp"
#include "viewer/state/time_edits.hpp"
#include "viewer/ui/dialogs/file_dialogs.hpp"

namespace voxloupe {
namespace {

template <class Predicate>
const Layer* selected_or_first(const Ui& ui, const Predicate& wanted) {
  const std::vector<Layer>& layers = ui.view().scene.layers;
  if (!layers.empty() && wanted(ui.workspace.selected_layer())) return &ui.workspace.selected_layer();
  const auto found = std::ranges::find_if(layers, wanted);
  return found == layers.end() ? nullptr : &*found;
}

bool with_pushes(const Ui& ui) { return live_layer(ui) != nullptr; }
bool with_plot(const Ui& ui) { return plotted_layer(ui) != nullptr; }
bool with_pausing(const Ui& ui) { return ui.controller.pausing().offered; }

}  // namespace

const Layer* live_layer(const Ui& ui) {
  return selected_or_first(ui, [&](const Layer& layer) { return ui.controller.history_of(layer) != nullptr; });
}

const Layer* plotted_layer(const Ui& ui) {
  return selected_or_first(ui, [&](const Layer& layer) {
    return ui.controller.history_of(layer) != nullptr || (layer.volume.frames > 1 && !layer.data->is_pushed());
  });
}

const Layer* blown_up_layer(const Ui& ui) {
  const Layer* earliest = nullptr;
  std::uint64_t first = UINT64_MAX;
  for (const Layer& layer : ui.view().scene.layers) {
    const Feed* feed = ui.controller.history_of(layer);
    const std::uint64_t bad = feed != nullptr ? feed->timeline->first_bad.value_or(0) : 0;
    if (bad == 0 || bad > first || feed->timeline->before(bad) == nullptr) continue;
    // An earlier push has nothing to find, and in any other the key goes from one such voxel to the next.
    if (feed->pinned && feed->shown >= bad) return nullptr;
    earliest = &layer;
    first = bad;
  }
  return earliest;
}

void step_pushes(Ui& ui, int steps) {
  const Layer* layer = live_layer(ui);
  if (layer == nullptr) return;
  const Feed& feed = *ui.controller.history_of(*layer);
  const std::vector<Moment> kept = feed.timeline->kept();
  const auto index = std::ranges::lower_bound(kept, feed.shown, {}, &Moment::id) - kept.begin() + steps;
  if (index >= std::ssize(kept)) return ui.controller.follow_pushes();
  if (!kept.empty()) ui.controller.show_moment(layer->id, kept[std::max<std::ptrdiff_t>(index, 0)].id);
}

void step_time(Ui& ui, int steps) {
  frame_count(ui.view()) > 1 ? step_frame(ui.view(), steps) : step_pushes(ui, steps);
}

void toggle_history_plot(Ui& ui) {
  ui.workspace.arrangement.show_history ^= true;
  ui.workspace.dock_page = DockPage::History;
  ui.controller.timelines().forget();
  ui.controller.tables().forget(Tables::Subject::TimeCourse);
}

void draw_plot_button(Ui& ui, const std::string& id) {
  const ImU32 ink = ui.workspace.arrangement.show_history ? color::kAccent : color::kDim;
  if (icon_button(ui, id, icon::kPlot, {"Plot the range, the count of NaN and the crosshair's value by step", "T"},
                  ink))
    toggle_history_plot(ui);
}

void ask_to_save_history(Ui& ui) {
  using Path = std::filesystem::path;
  const Layer& layer = *live_layer(ui);
  const auto save = [id = layer.id](Ui& later, const Path& path) { later.controller.save_history(id, path); };
  const auto files = [](const Path& path) { return std::vector{path, Controller::steps_file(path)}; };
  const std::string name = file_stem(recipe_of(layer)) + "-history.nrrd";
  ui.dialog =
      make_save_dialog(ui, {"Save the kept pushes as frames", name, {".nrrd", ".npy", ".nii.gz", ".nii"}, save, files});
}

std::vector<Action> history_actions() {
  const char* menu = "View/History";
  const auto pausing = [](bool Pausing::*flag) {
    return [flag](const Ui& ui) { return ui.controller.pausing().*flag; };
  };
  return {
      {menu,
       "Plot by step",
       {"T"},
       toggle_history_plot,
       with_plot,
       [](const Ui& ui) { return ui.workspace.arrangement.show_history; }},
      {menu, "Follow the latest push", {"End"}, [](Ui& ui) { ui.controller.follow_pushes(); }, with_pushes},
      {menu, "Save the history…", {}, ask_to_save_history, with_pushes},
      {menu,
       "Pause the program",
       {"F8"},
       [](Ui& ui) { ui.controller.pause_programs(!ui.controller.pausing().paused); },
       with_pausing,
       pausing(&Pausing::paused)},
      {menu, "One step of the program", {"F10"}, [](Ui& ui) { ui.controller.step_programs(); }, with_pausing},
      {menu,
       "Pause at the first NaN",
       {},
       [](Ui& ui) { ui.controller.pause_at_first_bad(!ui.controller.pausing().at_first_bad); },
       [](const Ui& ui) { return !ui.controller.listening_at().empty(); },
       pausing(&Pausing::at_first_bad)},
  };
}

}  // namespace voxloupe
