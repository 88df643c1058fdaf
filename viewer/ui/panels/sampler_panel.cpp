#include "viewer/state/sampler_edits.hpp"
#include "viewer/ui/choices.hpp"
#include "viewer/ui/panels/panels.hpp"

namespace voxloupe {
namespace {

void draw_filters(Ui& ui) {
  View& view = ui.view();
  const Choice filters[] = {{"Point", {"The nearest texel, as cudaFilterModePoint returns it", "F"}},
                            {"Linear", {"The texture unit's trilinear filter, with its 8-bit weights", "F"}},
                            {"Exact", {"Trilinear, with weights of full precision"}},
                            {"Cubic", {"A cubic B-spline that passes through the voxels' values"}}};
  const bool comparing = ui.workspace.arrangement.layout == Layout::Compare;
  if (comparing) {
    row("Left");
    if (const auto picked = segmented(ui, "compared", filters, int(view.comparison.sampler.filter))) {
      set_compared_filter(view, Filter(*picked));
    }
  }
  row(comparing ? "Right" : "Filter");
  if (const auto picked = segmented(ui, "filter", filters, int(view.scene.sampler.filter))) {
    set_filter(view, Filter(*picked));
  }
}

void draw_address_modes(Ui& ui) {
  Sampler& sampler = ui.view().scene.sampler;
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
    const auto picked = dropdown(ui, fmt::format("address.{}", name), modes, int(sampler.address[axis]), tip,
                                 {shared_width(3 - axis), color::kAxes[axis]});
    if (picked) sampler.address[axis] = Address(*picked);
    if (picked && ImGui::GetIO().KeyShift) sampler.address.fill(Address(*picked));
  }

  if (std::ranges::count(sampler.address, Address::Border) > 0) {
    const ValueRange window = ui.workspace.selected_layer().window;
    double border = sampler.border;
    row("Border");
    if (number_field(ui, "border", border, {(window.high - window.low) / 300}, {"The real value outside the volume"})) {
      sampler.border = float(border);
    }
  }
}

}  // namespace

void draw_sampler_panel(Ui& ui) {
  draw_filters(ui);
  draw_address_modes(ui);

  View& view = ui.view();
  const Choice spaces[] = {{"Texel", {"CUDA's unnormalised coordinates: voxel i has its centre at i + 0.5"}},
                           {"Normalised", {"Texel coordinates divided by the size, from 0 to 1"}},
                           {"World", {"The file's coordinates"}}};
  row("Space");
  if (const auto picked = segmented(ui, "space", spaces, int(view.scene.sampler.space)))
    set_space(view, Space(*picked));

  if (effective_address(view.scene.sampler) != view.scene.sampler.address) {
    remark(icon::kInfo, color::kAccent, "As in CUDA, wrap and mirror act as clamp in texel space.");
  }
}

}  // namespace voxloupe
