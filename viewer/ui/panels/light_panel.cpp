#include "viewer/state/light_edits.hpp"
#include "viewer/state/render_modes.hpp"
#include "viewer/ui/choices.hpp"
#include "viewer/ui/dialogs/file_dialogs.hpp"
#include "viewer/ui/number_fields.hpp"
#include "viewer/ui/panels/panels.hpp"

namespace voxloupe {
namespace {

void light_angles(Ui& ui, double& azimuth, double& elevation, double widest, bool follows_camera) {
  const char* drag = "A right drag in 3D moves it too.";
  row("From");
  const float width = shared_width(2);
  slider(ui, "light.azimuth", azimuth, {-widest, widest}, "%.0f°",
         {.text = follows_camera ? "How far the light is to the right of the eye" : "The sun's azimuth in the world",
          .more = drag},
         width);
  ImGui::SameLine();
  slider(ui, "light.elevation", elevation, {-90, 90}, "%.0f°",
         {.text = follows_camera ? "How far the light is above the eye" : "The sun's elevation in the world",
          .more = drag});
}

void draw_marched_light(Ui& ui, RenderStyle& style) {
  light_angles(ui, style.key_light.x, style.key_light.y, 90, true);
  row("Ambient");
  percent_slider(ui, "light.ambient", style.light.ambient, {"Light that falls evenly on everything"});
  row("Diffuse");
  percent_slider(ui, "light.diffuse", style.light.diffuse, {"The key light, which shows the shape"});
  row("Specular");
  percent_slider(ui, "light.specular", style.light.specular, {"How much surfaces gleam"});
  row("Depth");
  checkbox(ui, "shadows", "Shadows", style.shadows, {"Soft shadows, which settle while the view rests"});
  ImGui::SameLine(0, px(14));
  checkbox(ui, "occlusion", "Occlusion", style.occlusion, {"Darken hollows. It settles while the view rests."});
}

void draw_sky(Ui& ui, Sky& sky) {
  std::vector<Choice> skies = choices_of<SkyKind>();
  const int file = int(skies.size());
  skies.push_back({"File…", {"A panorama in a Radiance .hdr file"}});
  row("Sky");
  const std::string name = sky.image ? elided(sky.image->path.stem().string(), shared_width(2) - px(24)) : "";
  const auto picked = dropdown(ui, "sky", skies, sky.image ? file : int(sky.kind), {"The light from all around"},
                               {shared_width(2)}, name);
  if (picked == file) {
    const auto open = [](Ui& later, const std::filesystem::path& path) { later.controller.open_sky(path); };
    ui.dialog = make_pick_dialog(ui, {"Open a sky", "Light the volume with this panorama", {".hdr"}, open});
  } else if (picked) {
    sky = {.kind = SkyKind(*picked), .radiance = sky.radiance};
  }
  ImGui::SameLine();
  slider(ui, "sky.radiance", sky.radiance, {0, std::max(sky.radiance, 3.0)}, "%.2f", {"The sky's radiance"});
}

void draw_traced_light(Ui& ui, PathStyle& path) {
  Sun& sun = path.sun;
  light_angles(ui, sun.azimuth, sun.elevation, 180, sun.follows_camera);
  row("Sun");
  slider(ui, "sun.irradiance", sun.irradiance, {0, std::max(sun.irradiance, 10.0)}, "%.1f", {"The sun's irradiance"},
         shared_width(2));
  ImGui::SameLine();
  slider(ui, "sun.width", sun.width, {0, 90}, "%.0f° wide", {"A wider sun casts softer shadows"});
  draw_sky(ui, path.sky);
  row("Surface");
  slider(ui, "path.surface", path.surface, {0, std::max(path.surface, 4.0)}, "%.2f",
         {"How strongly steep gradients act as glossy surfaces; 0 leaves a cloud"});
  row("Glow");
  slider(ui, "path.glow", path.glow, {0, std::max(path.glow, 1.0)}, "%.2f", {"The medium's own light"});
  row("Medium");
  slider(ui, "path.anisotropy", path.anisotropy, {-0.95, 0.95}, "anisotropy %.2f",
         {"Above 0, the medium scatters forwards"});
  row("Bounces");
  if (double bounces = path.bounces;
      number_field(ui, "path.bounces", bounces, {0.1, 4, shared_width(3)}, {"The most scatterings on a path"}))
    path.bounces = int(std::clamp<double>(std::round(bounces), 0, kMostBounces));
  ImGui::SameLine(0, px(10));
  checkbox(ui, "path.denoise", "Denoise", path.denoise, {"Smooth the noise of the first paths"});
}

}  // namespace

void draw_lighting_choice(Ui& ui) {
  PathStyle& path = ui.view().style.path;
  const Choice lightings[] = {{"Studio", {"A soft light from the upper left"}},
                              {"Daylight", {"A sharp sun and a blue sky"}},
                              {"Glow", {"The medium shines by itself, as fluorescence does"}}};
  const std::optional<Lighting> named = lighting_of(path);
  row("Lighting");
  if (const auto picked = segmented(ui, "lighting", lightings, named ? int(*named) : -1))
    path = with_lighting(path, Lighting(*picked));
  row("Exposure");
  slider(ui, "path.exposure", path.exposure, {std::min(path.exposure, -4.0), std::max(path.exposure, 4.0)}, "%+.1f",
         {"Each step of 1 doubles the light"});
}

void draw_light_panel(Ui& ui) {
  RenderStyle& style = ui.view().style;
  if (visible_modes(ui.view()) == std::vector{RenderMode::Mip}) return wrapped_text("MIP is not lit.");
  style.path.enabled ? draw_traced_light(ui, style.path) : draw_marched_light(ui, style);
  Layer& layer = ui.workspace.selected_layer();
  if (layer.style != LayerStyle::Image || style.mode_of(layer) != RenderMode::Dvr) return;
  row("Opacity");
  slider(ui, "boundaries", layer.boundaries,
         {0, std::max((layer.window.high - layer.window.low) / 2, layer.boundaries)}, "boundaries %.4g",
         {"Brings out the selected layer's boundaries: it fades where its value changes by less than this in a voxel"});
}

}  // namespace voxloupe
