#include "viewer/state/sampler_edits.hpp"
#include "viewer/ui/choices.hpp"
#include "viewer/ui/number_fields.hpp"
#include "viewer/ui/panels/panels.hpp"

namespace voxloupe {
namespace {

std::optional<Filter> pick_filter(Ui& ui, const char* label, const char* id, Filter current) {
  const Choice filters[] = {{"Point", {"The nearest texel, as cudaFilterModePoint returns it", "F"}},
                            {"Linear", {"The texture unit's trilinear filter, with its 8-bit weights", "F"}},
                            {"Exact", {"Trilinear, with weights of full precision"}},
                            {"Cubic", {"A cubic B-spline that passes through the voxels' values"}}};
  row(label);
  const auto picked = segmented(ui, id, filters, int(current));
  return picked ? std::optional(Filter(*picked)) : std::nullopt;
}

void draw_address_modes(Ui& ui, const std::string& prefix, Sampler& sampler) {
  const Choice modes[] = {{"None", {"Clamp inside the volume's box, and show nothing outside it"}},
                          {"Wrap", {"Repeat the volume: cudaAddressModeWrap"}},
                          {"Clamp", {"Repeat the outermost texels: cudaAddressModeClamp"}},
                          {"Mirror", {"Repeat the volume, mirrored each time: cudaAddressModeMirror"}},
                          {"Border", {"Read the border value outside: cudaAddressModeBorder"}}};
  row("Address");
  for (int axis = 0; axis < 3; ++axis) {
    if (axis > 0) ImGui::SameLine();
    const char name = "xyz"[axis];
    const Tip tip{fmt::format("What is read past the volume's ends in {}. Hold Shift to set all three axes.", name)};
    const auto picked = dropdown(ui, fmt::format("{}address.{}", prefix, name), modes, int(sampler.address[axis]), tip,
                                 {shared_width(3 - axis), color::kAxes[axis]});
    if (picked) sampler.address[axis] = Address(*picked);
    if (picked && ImGui::GetIO().KeyShift) sampler.address.fill(Address(*picked));
  }

  if (std::ranges::count(sampler.address, Address::Border) > 0) {
    double border = sampler.border;
    row("Border");
    if (number_field(ui, prefix + "border", border, {drag_speed(ui.workspace.selected_layer().window)},
                     {"The real value outside the volume"})) {
      sampler.border = float(border);
    }
  }
}

std::optional<Space> pick_space(Ui& ui, const char* id, const Sampler& sampler) {
  const Choice spaces[] = {{"Texel", {"CUDA's unnormalised coordinates: voxel i has its centre at i + 0.5"}},
                           {"Normalised", {"Texel coordinates divided by the size, from 0 to 1"}},
                           {"World", {"The file's coordinates"}}};
  row("Space");
  const auto picked = segmented(ui, id, spaces, int(sampler.space));
  if (effective_address(sampler) != sampler.address) {
    remark(icon::kInfo, color::kAccent, "As in CUDA, wrap and mirror act as clamp in texel space.");
  }
  return picked ? std::optional(Space(*picked)) : std::nullopt;
}

}  // namespace

void draw_sampler_panel(Ui& ui) {
  View& view = ui.view();
  Sampler& sampler = view.scene.sampler;
  const char* label = comparing(ui) && !compared_layers(view) ? "Right" : "Filter";
  if (const auto filter = pick_filter(ui, label, "filter", sampler.filter)) set_filter(view, *filter);
  draw_address_modes(ui, "", sampler);
  if (const auto space = pick_space(ui, "space", sampler)) set_space(view, *space);
}

void draw_left_sampler(Ui& ui) {
  View& view = ui.view();
  Sampler& left = view.comparison.sampler;
  if (const auto filter = pick_filter(ui, "Left", "compared", left.filter)) set_compared_filter(view, *filter);
  row("");
  bool own = view.comparison.own_addressing;
  if (checkbox(ui, "compare.addressing", "With its own addressing", own,
               {"Give the left side its own address modes, border and space. Both sides show the same plane."})) {
    set_own_addressing(view, own);
  }
  if (!own) return;
  draw_address_modes(ui, "compared.", left);
  left.space = pick_space(ui, "compared.space", left).value_or(left.space);
}

}  // namespace voxloupe
