// The flags of ViewFlags that are about path tracing.
#include "core/support/letters.hpp"
#include "viewer/cli/values.hpp"
#include "viewer/cli/view_flags.hpp"
#include "viewer/files/reading.hpp"

namespace voxloupe {
namespace {

Sky parse_sky(const std::string& text) {
  if (lower_case(text).ends_with(".hdr")) return {.image = load_sky(text), .radiance = 1};
  if (const auto kind = from_name<SkyKind>(lower_case(text))) return {.kind = *kind, .radiance = 1};
  if (text.find_first_not_of("0123456789.eE+- ") != std::string::npos)
    misuse("expected a radiance, an .hdr file, or one of {}", choices<SkyKind>(", "));
  return {.kind = SkyKind::Uniform, .radiance = parse_number(text, 0, 1e6)};
}

Sun parse_sun(std::string_view text) {
  const bool has_width = split(text, ',').size() == 4;
  const std::vector<double> numbers = parse_numbers(text, has_width ? 4 : 3);
  const Sun sun{numbers[0], numbers[1], false, numbers[2], has_width ? numbers[3] : 0};
  if (std::abs(sun.elevation) > 90) misuse("the elevation must be from -90 to 90");
  if (sun.irradiance < 0 || sun.irradiance > 1e6) misuse("the irradiance must be from 0 to 1e6");
  if (sun.width < 0 || sun.width > 90) misuse("the width must be from 0 to 90 degrees");
  return sun;
}

}  // namespace

void ViewFlags::declare_paths() {
  const auto setter = [](auto member) { return [member](View& view, auto value) { view.style.path.*member = value; }; };
  const auto whole = [](int least, int most) {
    return [=](std::string_view text) { return int(parse_integer(text, least, most)); };
  };
  flags_.group("Path tracing, with --mode path");
  // It comes first, so that the flags below change it wherever they stand.
  flags_.value("--lighting", choices<Lighting>(), "Sets the sky, the sun, --surface and --glow; studio by default",
               [this](const std::string& text) {
                 edits_.insert(edits_.begin(), [lighting = parse_choice<Lighting>(text)](View& view) {
                   view.style.path = with_lighting(view.style.path, lighting);
                 });
               });
  add("--samples", "N", "Paths for each pixel; by default until the picture has converged", whole(1, kMostSamples),
      setter(&PathStyle::samples));
  add("--bounces", "N", "The most scatterings on a path; 6 by default", whole(0, kMostBounces),
      setter(&PathStyle::bounces));
  add("--sky", "L|NAME|FILE.hdr", "Light from all around: white of radiance L, studio, daylight, or a panorama",
      parse_sky, setter(&PathStyle::sky));
  add("--sun", "AZIMUTH,ELEVATION,E[,WIDTH]", "A distant white light of irradiance E, from the world's direction",
      parse_sun, setter(&PathStyle::sun));
  add("--anisotropy", "G", "Henyey-Greenstein's g; positive scatters forwards", number_within(-0.95, 0.95),
      setter(&PathStyle::anisotropy));
  add("--surface", "S", "How strongly steep gradients act as glossy surfaces; 0 leaves a pure medium",
      number_within(0, 1000), setter(&PathStyle::surface));
  add("--glow", "L", "The medium's own light, as a multiple of its colour", number_within(0, 1e6),
      setter(&PathStyle::glow));
  add("--exposure", "STOPS", "Each doubles the light", number_within(-30, 30), setter(&PathStyle::exposure));
  add("--seed", "N", "The same seed gives the same picture; 0 by default", whole(0, INT32_MAX),
      setter(&PathStyle::seed));
  add_toggle("--no-denoise", "The plain mean of the paths", [](View& view) { view.style.path.denoise = false; });
}

}  // namespace voxloupe
