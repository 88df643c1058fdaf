#include "viewer/state/renewal.hpp"

#include <algorithm>
#include <map>

#include "core/scene/presets.hpp"
#include "viewer/state/captions.hpp"
#include "viewer/state/plane_edits.hpp"

namespace voxloupe {
namespace {

using SharedDetails = std::shared_ptr<const LayerDetails>;

constexpr std::string_view kLivePrefix = "live:";
constexpr const char* kOutdatedNote = "Its source has changed since. This is the result of the earlier voxels.";

bool same_request(const FileRequest& a, const FileRequest& b) { return a.path == b.path && a.options == b.options; }

template <class Predicate>
bool reads_any(const Recipe& recipe, const Predicate& wanted) {
  return wanted(recipe.file) || std::ranges::any_of(recipe.steps, [&](const Recipe::Step& step) {
           return step.operand && reads_any(*step.operand, wanted);
         });
}

/// A box that has only grown or shrunk across the plane leaves it where it is. In any other, the plane and the
/// crosshair keep their share of the way through. The camera is relative to the box already.
void carry_plane(View& view, const Volume& before, SlicePlane plane) {
  const Volume& base = view.base();
  const glm::dmat4 moved =
      world_from_space(base, Space::Normalized) * glm::inverse(world_from_space(before, Space::Normalized));
  const auto stretch = [&](glm::dvec3 delta) { return glm::length(glm::dmat3(moved) * delta) / glm::length(delta); };
  const glm::dvec2 stretches(stretch(plane.x_delta), stretch(plane.y_delta));
  if (glm::distance(stretches, glm::dvec2(1)) > 1e-9 || !voxel_at(base, view.crosshair)) {
    const double zoom = std::max(stretches.x, stretches.y);
    plane = {transform_point(moved, plane.center), plane.x_delta * zoom, plane.y_delta * zoom};
    view.crosshair = transform_point(moved, view.crosshair);
    view.side_pan = glm::dmat3(moved) * view.side_pan;
    if (const auto voxel = voxel_at(base, view.crosshair); voxel && aligned_axis(base, plane)) {
      view.crosshair = transform_point(base.geometry.world_from_voxel, *voxel);
      plane.center += plane_normal(plane) * glm::dot(plane_normal(plane), view.crosshair - plane.center);
    }
  }
  set_world_plane(view, plane);
}

bool channels_still_apply(const Layer& layer, int count) {
  const ChannelMode mode = layer.channels.mode;
  const int before = layer.volume.layout.channels;
  const bool combined = mode != ChannelMode::Single && mode != ChannelMode::Color;
  return count == before || (count > 1 && before > 1 && (count <= 4 || !combined));
}

/// Whether the contrast is still that of values which were all equal, and so gave it nothing to go by.
bool is_blank(const Layer& layer, const LayerDetails& details) {
  const bool flat = !(details.statistics.min < details.statistics.max);
  return flat && !details.automatic && layer.window == automatic_window(details.statistics);
}

/// Another type often brings another scale, as from 0..255 to 0..1.
bool contrast_still_applies(const Layer& layer, const LayerDetails& details, const OpenedLayer& first) {
  if (is_blank(layer, details)) return false;
  if (layer.volume.layout.type == first.layer.volume.layout.type) return true;
  const ValueRange old = automatic_window(details.statistics);
  const ValueRange now = automatic_window(first.details->statistics);
  const double shared = std::min(old.high, now.high) - std::max(old.low, now.low);
  return 4 * shared > std::max(old.high, now.high) - std::min(old.low, now.low);
}

void take_contrast(Layer& layer, const Layer& from) {
  layer.channels = from.channels;
  layer.style = from.style;
  layer.window = from.window;
  layer.transfer = from.transfer;
  layer.level = from.level;
  layer.contour_spacing = 0;
}

class Renewer {
 public:
  explicit Renewer(Renewal fresh) : fresh_(std::move(fresh)) {}

  void operator()(View& view) {
    for (std::size_t i = 0; i < view.details.size(); ++i) {
      SharedDetails& details = view.details[i];
      const auto is_renewed = [&](const FileRequest& file) { return same_request(file, fresh_.file); };
      if (details->recipe && reads_any(*details->recipe, is_renewed)) {
        details = once(details, false, [&] { return outdated(details); });
      }
      if (!comes_from(*details, fresh_.file)) continue;
      const Volume before = view.scene.layers[i].volume;
      const bool moves = i == 0 && has_plane(view) &&
                         (before.layout.dims != fresh_.volume.layout.dims || before.geometry != fresh_.volume.geometry);
      const SlicePlane plane = moves ? world_plane(view) : SlicePlane{};
      renew(view.scene.layers[i], details);
      if (moves) carry_plane(view, before, plane);
    }
  }

 private:
  const OpenedLayer& first_like(const Layer& layer) const {
    const auto found =
        std::ranges::find(fresh_.first, layer.channels, [](const auto& one) { return one.layer.channels; });
    return found != fresh_.first.end() ? *found : fresh_.first.front();
  }

  void renew(Layer& layer, SharedDetails& details) {
    const Volume& volume = fresh_.volume;
    if (fresh_.first.front().details->revision == volume.revision || layer.volume.layout != volume.layout) {
      layer.channels.index = std::min(layer.channels.index, volume.layout.channels - 1);
      const OpenedLayer& first = first_like(layer);
      const bool afresh =
          !channels_still_apply(layer, volume.layout.channels) || !contrast_still_applies(layer, *details, first);
      if (afresh) take_contrast(layer, first.layer);
      details = once(details, afresh, [&] { return described(*details, first, layer.channels, afresh); });
    }
    layer.volume = volume;
    layer.frame = std::min(layer.frame, volume.frames - 1);
  }

  /// Statistics that are not yet the right ones keep their old revision, and so are counted again.
  static SharedDetails described(const LayerDetails& old, const OpenedLayer& first, Channels channels, bool afresh) {
    auto details = std::make_shared<LayerDetails>(*first.details);
    details->automatic = old.automatic;
    if (details->automatic && afresh) take_contrast(*details->automatic, first.layer);
    if (details->automatic || channels != first.layer.channels) details->revision = old.revision;
    if (channels != first.layer.channels) details->statistics = old.statistics;
    return details;
  }

  /// Views that shared details go on sharing them.
  template <class Make>
  SharedDetails once(const SharedDetails& old, bool afresh, const Make& make) {
    SharedDetails& made = made_[{old, afresh}];
    if (!made) made = make();
    return made;
  }

  Renewal fresh_;
  std::map<std::pair<SharedDetails, bool>, SharedDetails> made_;
};

/// Choosing a colour map colours the curve, which is not to set its shape.
void follow_curve(Layer& layer, const Layer& from, const Layer& to) {
  const auto shape = [](const TransferPoint& point) { return std::pair(point.value, point.opacity); };
  const std::vector<TransferPoint> own = layer.transfer.points;
  if (!std::ranges::equal(own, from.transfer.points, {}, shape, shape)) return;
  if (layer.level == from.level) layer.level = to.level;
  layer.transfer = to.transfer;
  if (own == from.transfer.points) return;
  std::vector<TransferPoint>& points = layer.transfer.points;
  for (std::size_t i = 0; i < points.size(); ++i) {
    points[i].color = own[i * (own.size() - 1) / std::max<std::size_t>(points.size() - 1, 1)].color;
  }
}

void follow_look(Layer& layer, const Layer& from, const Layer& to) {
  if (layer.window == from.window) layer.window = to.window;
  follow_curve(layer, from, to);
  // Zeros and ones at the start pass for labels.
  const auto manner = [](auto& any) { return std::tie(any.style, any.opacity, any.blend, any.colormap); };
  if (manner(layer) == manner(from)) manner(layer) = manner(to);
}

}  // namespace

FileRequest live_file(const std::string& name) { return {std::string(kLivePrefix) + name}; }

bool is_live(const FileRequest& file) { return file.path.native().starts_with(kLivePrefix); }

bool rests_on_live(const LayerDetails& details) {
  return details.recipe ? reads_any(*details.recipe, is_live) : is_live(details.file);
}

bool comes_from(const LayerDetails& details, const FileRequest& file) {
  return !details.recipe && !file.path.empty() && same_request(details.file, file);
}

bool is_same_layer(const View& view, std::size_t index, const OpenedLayer& earlier) {
  return view.scene.layers[index].volume.source == earlier.layer.volume.source ||
         (!earlier.details->recipe && comes_from(*view.details[index], earlier.details->file));
}

SharedDetails outdated(const SharedDetails& details) {
  if (std::ranges::count(details->notes, kOutdatedNote, &Note::text) > 0) return details;
  auto marked = std::make_shared<LayerDetails>(*details);
  marked->notes.push_back({kOutdatedNote, true});
  return marked;
}

Amendment renewal(Renewal fresh) { return Renewer(std::move(fresh)); }

Amendment recount(SharedDetails before, SharedDetails after) {
  return [before = std::move(before), after = std::move(after)](View& view) {
    for (std::size_t i = 0; i < view.details.size(); ++i) {
      if (view.details[i] != before) continue;
      view.details[i] = after;
      Layer& layer = view.scene.layers[i];
      if (before->automatic) follow_look(layer, *before->automatic, *after->automatic);
      if (before->statistics.estimated && is_blank(layer, *before))
        apply_preset(layer, Preset::Auto, after->statistics);
    }
  };
}

Layer look_of(Layer layer) {
  layer.volume = {};
  return layer;
}

}  // namespace voxloupe
