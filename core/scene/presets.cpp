#include "core/scene/presets.hpp"

#include <algorithm>
#include <cmath>

#include "core/scene/color.hpp"
#include "core/scene/layer_look.hpp"

namespace voxloupe {
namespace {

/// The share of the finite values that are at most `value`.
double share_up_to(const Statistics& statistics, double value) {
  double count = 0;
  for (const Statistics::Bin& bin : statistics.bins) count += bin.low <= value ? double(bin.count) : 0;
  return count / double(statistics.finite);
}

/// A quantile of the values above `threshold`.
double quantile_above(const Statistics& statistics, double threshold, double fraction) {
  const double below = share_up_to(statistics, threshold);
  return statistics.quantile(below + (1 - below) * fraction);
}

/// Without a scanner's padding, and without the values of a field that has blown up: far beyond a bulk that itself
/// spans few decades, unlike the tail of a bell.
Statistics telling_values(Statistics statistics, std::optional<double> padding) {
  const auto drop = [&](auto unwanted) {
    Statistics rest = statistics;
    std::erase_if(rest.bins, unwanted);
    if (rest.bins.size() < 2 || rest.bins.size() == statistics.bins.size()) return;
    rest.finite = 0;
    for (const Statistics::Bin& bin : rest.bins) rest.finite += bin.count;
    rest.min = rest.bins.front().low;
    rest.max = rest.bins.back().high;
    statistics = std::move(rest);
  };
  if (statistics.finite == 0) return statistics;
  if (padding) drop([&](const Statistics::Bin& bin) { return bin.low == *padding && bin.high == *padding; });
  const auto size_within = [&](double share) {
    return std::max(std::abs(statistics.quantile(share)), std::abs(statistics.quantile(1 - share)));
  };
  if (const double usual = size_within(0.25); usual > 0 && usual < 30 * size_within(0.4)) {
    const auto size = [](const Statistics::Bin& bin) { return std::max(-bin.low, bin.high); };
    if (std::max(-statistics.min, statistics.max) > 1e6 * usual)
      drop([&](const Statistics::Bin& bin) { return size(bin) > 100 * usual; });
  }
  return statistics;
}

/// A molecule in a box of solvent stands out by many standard deviations. Where it fills the box, it does by few.
double contour_level(const Statistics& statistics) {
  double squares = 0;
  for (const Statistics::Bin& bin : statistics.bins)
    squares += double(bin.count) * std::pow((bin.low + bin.high) / 2 - statistics.mean, 2);
  const double sigma = std::sqrt(squares / double(statistics.finite));
  if (sigma == 0) return statistics.mean;
  return statistics.mean + sigma * std::clamp((statistics.max - statistics.mean) / sigma / 2.5, 0.5, 3.0);
}

/// Air near -1000 and water near 0, with little in between.
bool looks_like_ct(const Statistics& statistics) {
  const auto share = [&](double low, double high) {
    return share_up_to(statistics, high) - share_up_to(statistics, low);
  };
  const double air = share(-1100, -850);
  const double tissue = share(-150, 150);
  return air > 0.02 && tissue > 0.02 && share(-650, -350) < 0.4 * std::min(air, tissue) + 0.1 * tissue;
}

/// The values that matter: all but the rarest outliers, unless those are all that there is besides the background.
ValueRange bulk(const Statistics& statistics) {
  const double low = statistics.quantile(0.002);
  const double high = quantile_above(statistics, low, 0.999);
  if (low < high) return {low, high};
  if (statistics.min < statistics.max) return {statistics.min, statistics.max};
  const double margin = low == 0 ? 1 : std::abs(low) / 2;
  return {low - margin, low + margin};
}

/// How far from zero all but the rarest values lie. Zeros are left out, since they may be nearly all.
double signed_reach(const Statistics& statistics) {
  const double below = share_up_to(statistics, -1e-30);
  const double reach = std::max(-statistics.quantile(below * 1e-4), quantile_above(statistics, 0, 1 - 1e-4));
  return reach > 0 ? reach : 1;
}

/// Otsu's threshold between background and material.
double background_limit(const Statistics& statistics) {
  constexpr int kBins = 256;
  const ValueRange range = bulk(statistics);
  const std::vector<double> counts = statistics.histogram(range.low, range.high, kBins);
  glm::dvec2 total(0);  // a count, and the sum of its bins' numbers
  for (int i = 0; i < kBins; ++i) total += glm::dvec2(1, i) * counts[i];
  glm::dvec2 below(0);
  double best = 0;
  int first = kBins / 2;  // a gap in the values scores the same all along, and is split in the middle
  int last = first;
  for (int i = 0; i < kBins - 1; ++i) {
    below += glm::dvec2(1, i) * counts[i];
    const glm::dvec2 above = total - below;
    const double score = below.x * above.x * std::pow(above.y / above.x - below.y / below.x, 2);
    if (score > best) first = i;
    if (score >= best) {
      last = i;
      best = score;
    }
  }
  return glm::mix(range.low, range.high, (first + last + 2) / (2.0 * kBins));
}

/// Sets a transfer function whose points are placed from 0 at `low` to 1 at `high`.
void set_curve(Layer& layer, double low, double high, std::vector<TransferPoint> points) {
  for (TransferPoint& point : points) point.value = glm::mix(low, high, point.value);
  layer.transfer = {std::move(points)};
}

void set_ct(Layer& layer, ValueRange window, double level, std::vector<TransferPoint> points) {
  layer.window = window;
  layer.level = level;
  layer.transfer = {std::move(points)};
}

/// 1, 2 or 5 times a power of ten, at least `least`.
double round_step(double least) {
  const double power = std::pow(10, std::floor(std::log10(least)));
  for (const double factor : {1, 2, 5}) {
    if (factor * power >= least) return factor * power;
  }
  return 10 * power;
}

void set_distance_field(Layer& layer, const Statistics& statistics) {
  const ValueRange range = bulk(statistics);
  const double reach = std::max(-range.low, range.high);
  const double nearer = std::min(-range.low, range.high);
  const double width = nearer > 0 ? std::clamp(2 * nearer, reach / 4, reach) : reach;
  layer.window = {-width, width};
  layer.colormap = Colormap::Coolwarm;
  layer.tint.reset();
  layer.inverted = false;
  layer.contour_spacing = round_step(width / 8);
  layer.mark_nonfinite = true;
  layer.level = 0;
  layer.surface_color = rgb(0x9db8f5);
  set_curve(layer, 0, width, {{-0.03, rgb(0x8db0fe), 0.9F}, {0, rgb(0xdde6f7), 0}});
}

/// Noise about zero is left clear, as far as that leaves the upper half of the values.
void set_signed(Layer& layer, const Statistics& statistics) {
  const double reach = signed_reach(statistics);
  const double below = share_up_to(statistics, -1e-30);
  const double usual = std::min(-statistics.quantile(below / 2), quantile_above(statistics, 0, 0.5));
  layer.window = {-reach, reach};
  layer.colormap = Colormap::ColdHot;
  layer.tint.reset();
  layer.inverted = false;
  layer.threshold = std::clamp(3 * usual, 0.2 * reach, 0.5 * reach);
  layer.level = layer.threshold;
  layer.surface_color = colormap_color(layer.colormap, 0.75F);
  layer.transfer = {};
  for (const float place : {-1.0F, -0.6F, -0.2F, 0.0F, 0.2F, 0.6F, 1.0F}) {
    const float opacity = place == 0 ? 0 : 0.2F + 0.6F * std::abs(place);
    layer.transfer.points.push_back({place * reach, colormap_color(layer.colormap, (place + 1) / 2), opacity});
  }
}

void set_from_histogram(Layer& layer, Preset preset, const Statistics& statistics) {
  layer.window = automatic_window(statistics);
  const bool is_map = layer.volume.modality == Modality::DensityMap;
  const bool is_empty = statistics.min == 0 && statistics.max == 0;  // so that all of it is background
  const double limit = is_empty ? 0.5 : (is_map ? contour_level(statistics) : background_limit(statistics));
  const double top = std::max(quantile_above(statistics, limit, 0.99), glm::mix(limit, layer.window.high, 0.5));
  // Opacity starts below the limit, since edges and thin parts have values between background and material.
  const double start = glm::mix(std::min(layer.window.low, limit), limit, 0.8);
  layer.level = limit;
  if (preset == Preset::Microscopy) {
    const glm::vec3 glow = map_color(layer, layer.colormap < Colormap::Red && !layer.tint ? 0.85F : 1.0F);
    set_curve(layer, start, top,
              {{0, 0.6F * glow, 0}, {0.4, glow, 0.08F}, {1, glm::mix(glow, glm::vec3(1), 0.3F), 0.5F}});
    layer.surface_color = glow;
  } else if (preset == Preset::Mri) {
    set_curve(layer, start, top, {{0, rgb(0x8a5444), 0}, {0.3, rgb(0xe0ab92), 0.35F}, {1, rgb(0xfff4e6), 0.8F}});
  } else {
    set_curve(layer, start, top, {{0, rgb(0x727c8a), 0}, {0.3, rgb(0xc9cfd6), 0.35F}, {1, rgb(0xffffff), 0.9F}});
  }
}

}  // namespace

ValueRange automatic_window(const Statistics& statistics) {
  if (statistics.finite == 0) return {};
  ValueRange window = bulk(statistics);
  if (looks_like_ct(statistics)) {
    // Air would take half of the grey levels, and bone most of the rest.
    return {std::min(quantile_above(statistics, -400, 0.03), -150.0),
            std::clamp(quantile_above(statistics, -400, 0.98), 200.0, 400.0)};
  }
  const double high = quantile_above(statistics, background_limit(statistics), 0.995);
  if (high > window.low) window.high = high;
  return window;
}

ValueRange automatic_window(const Layer& layer, const Statistics& all) {
  const Statistics statistics = telling_values(all, layer.volume.padding);
  if (statistics.finite == 0) return {};
  if (layer.log_scale && statistics.max > 0) {
    const double high = quantile_above(statistics, 0, 0.9999);
    const double low = std::max(quantile_above(statistics, 0, 0.01), 1e-12 * high);
    if (0 < low && low < high) return {low, high};
  }
  if (layer.colormap != Colormap::ColdHot) return automatic_window(statistics);
  const double reach = signed_reach(statistics);
  return {-reach, reach};
}

bool looks_signed(const Volume& volume, const Statistics& all) {
  const Statistics statistics = telling_values(all, volume.padding);
  if (statistics.finite == 0 || statistics.min >= 0) return false;
  if (volume.modality != Modality::Unknown) return volume.modality == Modality::Statistic;
  const double reach = signed_reach(statistics);
  return !looks_like_ct(statistics) && std::abs(statistics.quantile(0.5)) < 0.1 * reach &&
         -statistics.min > 0.2 * reach;
}

bool shows_bone(const Layer& layer, const Statistics& statistics) {
  const Statistics telling = telling_values(statistics, layer.volume.padding);
  return (layer.volume.modality == Modality::Ct ? telling.min < -500 : looks_like_ct(telling)) && telling.max > 300;
}

void apply_preset(Layer& layer, Preset preset, const Statistics& all) {
  const glm::vec3 ivory = rgb(0xfff8ea);
  switch (preset) {
    case Preset::CtBone:
      return set_ct(layer, {-500, 1300}, 250,
                    {{150, rgb(0xc98f63), 0}, {320, rgb(0xf0dcb8), 0.5F}, {900, ivory, 0.95F}});
    case Preset::CtSoftTissue:
      return set_ct(
          layer, {-160, 240}, -300,
          {{-30, rgb(0x8c2a20), 0}, {60, rgb(0xc9584a), 0.12F}, {160, rgb(0xeba07c), 0.4F}, {400, ivory, 0.9F}});
    case Preset::CtLung:
      return set_ct(layer, {-1350, 150}, -500,
                    {{-880, rgb(0x5f8fc9), 0},
                     {-700, rgb(0x9cc3e6), 0.03F},
                     {-500, rgb(0xf2c4bd), 0.05F},
                     {-350, rgb(0xf2c4bd), 0}});
    case Preset::CtVessels:
      return set_ct(
          layer, {-100, 600}, 180,
          {{110, rgb(0x9e1c14), 0}, {200, rgb(0xd9573b), 0.25F}, {330, rgb(0xf2d3a7), 0.6F}, {800, ivory, 0.95F}});
    default:
      break;
  }
  if (all.finite == 0) return;
  const Statistics statistics = telling_values(all, layer.volume.padding);
  if (preset == Preset::Signed) return set_signed(layer, statistics);
  if (preset == Preset::DistanceField) return set_distance_field(layer, statistics);
  if (preset == Preset::Auto && shows_bone(layer, statistics)) {
    return set_ct(
        layer, automatic_window(statistics), 250,
        {{105, rgb(0xb8553a), 0}, {170, rgb(0xe8b98f), 0.3F}, {300, rgb(0xf7e6c8), 0.65F}, {800, ivory, 0.95F}});
  }
  set_from_histogram(layer, preset, statistics);
}

}  // namespace voxloupe
