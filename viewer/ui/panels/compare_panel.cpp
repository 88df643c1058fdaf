#include "viewer/ui/choices.hpp"
#include "viewer/ui/layer_names.hpp"
#include "viewer/ui/number_fields.hpp"
#include "viewer/ui/panels/panels.hpp"

namespace voxloupe {
namespace {

void draw_subject(Ui& ui) {
  View& view = ui.view();
  std::vector<Choice> choices{{"Samplers", {"The same layers through two samplers"}}};
  std::vector subjects{CompareSubject::Samplers};
  if (view.scene.layers.size() < 2) return;
  choices.push_back({"Layers", {"Any two layers, A and B"}});
  subjects.push_back(CompareSubject::Layers);
  if (result_and_source(view)) {
    choices.push_back({"Result", {"The topmost result on the right, and its source on the left"}});
    subjects.push_back(CompareSubject::Source);
  }
  row("Of");
  const auto current = int(std::ranges::find(subjects, view.comparison.subject) - subjects.begin());
  const auto picked = segmented(ui, "compare.of", choices, current % int(subjects.size()));
  if (!picked) return;
  if (subjects[*picked] != CompareSubject::Layers) return void(view.comparison.subject = subjects[*picked]);
  compare_layers(ui.workspace, view.index_of(view.comparison.a).value_or(0),
                 view.index_of(view.comparison.b).value_or(1));
}

void draw_two_layers(Ui& ui, ComparedLayers pair) {
  const std::vector<Layer>& layers = ui.view().scene.layers;
  std::vector<Choice> choices;
  choices.reserve(layers.size());
  for (const Layer& layer : layers) {
    choices.push_back({elided(numbered_name(layer), ImGui::GetContentRegionAvail().x - px(100))});
  }
  // Choosing the other side's layer swaps the two.
  row("A");
  if (const auto a = dropdown(ui, "compare.a", choices, int(pair.left),
                              {"On the left. Its contrast and colours serve for both."})) {
    compare_layers(ui.workspace, *a, std::size_t(*a) == pair.right ? pair.left : pair.right);
  }
  row("B");
  if (const auto b = dropdown(ui, "compare.b", choices, int(pair.right), {"On the right. It is taken from A."})) {
    compare_layers(ui.workspace, std::size_t(*b) == pair.left ? pair.right : pair.left, *b);
  }
  row("");
  if (button(ui, "compare.diff", "Find the worst voxel",
             {"Compare all voxels of this frame in their own precision, as voxloupe diff does"})) {
    ui.controller.diff(layers[pair.left].id, layers[pair.right].id);
  }
}

void draw_gain(Ui& ui, double& gain) {
  row("Gain");
  if (number_field(ui, "compare.gain", gain, {gain / 50, 4},
                   {"Multiplies the difference's colours, so that small differences show beside the largest"})) {
    gain = std::clamp(gain, 1.0, 1e30);
  }
}

}  // namespace

void draw_compare_panel(Ui& ui) {
  Comparison& comparison = ui.view().comparison;
  const Choice styles[] = {{"Side by side", {"Two panes, linked"}},
                           {"Wipe", {"One picture, with a line between the sides that can be dragged"}},
                           {"Difference", {"One side less the other, with its maximum and RMS"}},
                           {"All", {"Both sides, and their difference"}}};
  if (const auto picked = segmented(ui, "compare.style", styles, int(comparison.style))) {
    comparison.style = CompareStyle(*picked);
  }
  const Choice kinds[] = {{"Slice", {"Compare slices"}}, {"3D", {"Compare 3D pictures"}}};
  row("In");
  if (const auto picked = segmented(ui, "compare.in", kinds, int(comparison.in_3d))) comparison.in_3d = *picked == 1;
  draw_subject(ui);
  const std::optional<ComparedLayers> pair = compared_layers(ui.view());
  if (!pair) draw_left_sampler(ui);
  if (pair && comparison.subject == CompareSubject::Layers) draw_two_layers(ui, *pair);
  if (comparison.style == CompareStyle::Difference || comparison.style == CompareStyle::All)
    draw_gain(ui, comparison.gain);
}

}  // namespace voxloupe
