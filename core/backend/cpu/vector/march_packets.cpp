#include "core/backend/cpu/vector/vector_jobs.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/backend/cpu/vector/march_packets.cpp"
#include <hwy/foreach_target.h>

#include "core/backend/cpu/vector/packet-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace voxloupe::HWY_NAMESPACE {
namespace {

/// A colour for each lane, as red, green, blue and alpha.
struct Colors {
  float parts[4][kLanes] = {};

  glm::vec4 of(int lane) const { return {parts[0][lane], parts[1][lane], parts[2][lane], parts[3][lane]}; }
  void set(int lane, glm::vec4 color) {
    for (int c = 0; c < 4; ++c) parts[c][lane] = color[c];
  }
};

/// ScalarDvr::trace. With `flat`, `cosines` stand in for the gradient's.
template <bool kFloat>
void composite(const Packet<kFloat>& packet, const Light& light, Floats sample, Floats end, bool flat, Floats cosines,
               Pace pace, Colors& colors) {
  const TransferTable& table = packet.layer.table;
  const std::uint8_t* distances = packet.layer.bricks.distances;
  const auto reach_at = [&](Ints brick)
                            HWY_ATTR { return hn::And(gather_bits(distances, brick), ints(255)) - ints(1); };
  const int batch = pace.batch();
  Floats color[3] = {hn::LoadU(kFloats, colors.parts[0]), hn::LoadU(kFloats, colors.parts[1]),
                     hn::LoadU(kFloats, colors.parts[2])};
  Floats alpha = hn::LoadU(kFloats, colors.parts[3]);
  for (Mask open = alpha < floats(kOpaque); packet.leap_ahead(sample, end, open, reach_at);
       sample += floats(float(batch))) {
    Floats values[kLongestBatch];
    const Floats middle = sample + floats(float(pace.stride - 1) / 2);
    for (int i = 0; i < batch; i += pace.stride) values[i] = packet.value(middle + floats(float(i)));
    Floats unlit[3] = {floats(0), floats(0), floats(0)};
    Floats total = floats(0);
    Floats moment = floats(0);
    for (int i = 0; i < batch; i += pace.stride) {
      const Floats place = hn::MulAdd(values[i] - floats(table.low), floats(table.entries_per_value), floats(0.5F));
      const Addresses entry(table.entries, hn::ShiftLeft<3>(to_ints(limited(place, float(table.last)))));
      static_assert(sizeof(TransferEntry) == 8);
      open = hn::And(open, sample + floats(float(i)) < end);
      Floats opacity = hn::BitCast(kFloats, entry.words(offsetof(TransferEntry, alpha)));
      if (pace.stride == 2)
        opacity = hn::IfThenElse(sample + floats(float(i + 1)) < end, opacity * (floats(2) - opacity), opacity);
      const Floats weight =
          hn::IfThenElseZero(hn::And(open, finite(values[i])), hn::NegMulAdd(opacity, alpha, opacity));
      alpha += weight;
      total += weight;
      if (!any(total > floats(0))) continue;
      open = hn::And(open, alpha < floats(kOpaque));
      moment = hn::MulAdd(floats(float(i)), weight, moment);
      const Ints packed = entry.words(offsetof(TransferEntry, color));
      VL_UNROLL
      for (int c = 0; c < 3; ++c)
        unlit[c] = hn::MulAdd(to_floats(hn::And(packed, ints(TransferEntry::mask(c)))), weight, unlit[c]);

      // One lane's heavy run ends them all, which costs no more.
      const bool ends_run = ((i + pace.stride) & (pace.run - 1)) == 0;
      if (!ends_run && (flat || pace.needs_faint_samples() || !any(total >= floats(kHeavyRun)))) continue;
      const Floats cosine = flat ? cosines : packet.cosine(middle + moment / hn::Max(total, floats(FLT_MIN)));
      Floats highlight = cosine;
      for (int k = 0; k < kHighlightSquarings; ++k) highlight *= highlight;
      const Floats brightness = hn::MulAdd(cosine, floats(light.diffuse), floats(light.ambient));
      VL_UNROLL
      for (int c = 0; c < 3; ++c) {
        color[c] += unlit[c] * floats(1.0F / float(TransferEntry::mask(c))) * brightness +
                    highlight * total * floats(light.specular);
        unlit[c] = floats(0);
      }
      total = moment = floats(0);
    }
  }
  for (int c = 0; c < 4; ++c) hn::StoreU(c < 3 ? color[c] : alpha, kFloats, colors.parts[c]);
}

/// ScalarMip::trace
template <bool kFloat>
void project(const Packet<kFloat>& packet, Floats first, Floats end, Colors& colors) {
  constexpr int kBatch = 4;
  const Paint& paint = packet.layer.paint;
  Floats largest = floats(paint.low);
  Ints shade = ints(0);
  const auto reach_at = [&](Ints brick) HWY_ATTR {
    const Ints peaks = gather_bits(packet.layer.bricks.peaks, hn::ShiftLeft<2>(brick));
    Ints reach = ints(-1);
    VL_UNROLL
    for (int byte = 0; byte < 4; ++byte) {
      reach = hn::IfThenElse(hn::And(hn::ShiftRightSame(peaks, 8 * byte), ints(255)) > shade, reach,
                             ints(peak_reach(byte)));
    }
    return reach;
  };
  Floats sample = first;
  for (Mask open = first < end; packet.leap_ahead(sample, end, open, reach_at); sample += floats(kBatch)) {
    for (int i = 0; i < kBatch; ++i) {
      const Floats at = sample + floats(float(i));
      const Floats value = packet.value(at);
      largest = hn::IfThenElse(hn::And(hn::And(at < end, finite(value)), value > largest), value, largest);
    }
    const Floats place = limited((largest - floats(paint.low)) * floats(paint.inverse_width), 1);
    shade = to_ints(hn::MulAdd(place, floats(kPaletteSize - 1), floats(0.5F)));
  }
  float results[kLanes];
  hn::StoreU(hn::IfThenElse(first < end, largest, floats(NAN)), kFloats, results);
  for (int lane = 0; lane < kLanes; ++lane) {
    colors.set(lane,
               std::isnan(results[lane]) ? glm::vec4(0) : ScalarMip::projection(packet.layer, results[lane]).rgba());
  }
}

/// MarchJob::composited, or without a pace MarchJob::projected.
template <bool kFloat>
Colors draw_block(const MarchPass& pass, const PixelBlock& block, std::optional<Pace> pace) {
  const Packet<kFloat> packet(pass.scene, block);
  Colors colors;
  Colors front;
  for (int index = block.has_parts ? 0 : MarchPass::kParts - 1; index < MarchPass::kParts; ++index) {
    const bool on_face = index % 2 == 0;
    if (!pace && on_face) continue;
    Span spans[kLanes];
    for (int lane = 0; lane < kLanes; ++lane) {
      const Ray& ray = block.rays[lane];
      spans[lane] = !pace ? pass.side(ray, block.sheets[lane], index / 2) : pass.part(ray, block.sheets[lane], index);
      if (index == 2 && block.sheets[lane] >= 0)
        colors.set(lane, over(colors.of(lane), pass.sheet_color(block.pixels[lane])));
    }
    const Floats first = each_lane([&](int lane) { return spans[lane].first; });
    const Floats end = each_lane([&](int lane) { return spans[lane].end; });
    if (!pace) {
      front = colors;
      project(packet, first, end, colors);
    } else {
      const Floats cosines = each_lane([&](int lane) { return std::max(spans[lane].cosine, 0.0F); });
      composite(packet, pass.scene.light, first, end, on_face || !pass.scene.shaded, cosines, *pace, colors);
    }
  }
  for (int lane = 0; !pace && block.has_parts && lane < kLanes; ++lane) {
    colors.set(lane, pass.with_sheet(front.of(lane), colors.of(lane), block.sheets[lane], block.pixels[lane]));
  }
  return colors;
}

void march_tile(const MarchPass& pass, std::optional<Pace> pace, const Box& tile) {
  const bool is_float = pass.scene.layers[0].field.texture.type == ScalarType::F32;
  for (int y = tile.begin.y; y < tile.end.y; y += kLanes / kPacketWidth) {
    for (int x = tile.begin.x; x < tile.end.x; x += kPacketWidth) {
      const PixelBlock block(pass, {x, y});
      Colors colors;
      if (block.has_samples)
        colors = is_float ? draw_block<true>(pass, block, pace) : draw_block<false>(pass, block, pace);
      for (int lane = 0; lane < kLanes; ++lane) {
        if (block.in_picture(pass, lane)) pass.write(block.pixels[lane], colors.of(lane));
      }
    }
  }
}

}  // namespace
}  // namespace voxloupe::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace voxloupe {

HWY_EXPORT(march_tile);

bool march_packets(const MarchPass& pass, std::optional<Pace> pace, const Box& tile) {
  const TextureView& view = pass.scene.layers[0].field.texture;
  if (!can_gather(view) || least(view.size) < 2) return false;
  HWY_DYNAMIC_DISPATCH(march_tile)(pass, pace, tile);
  return true;
}

}  // namespace voxloupe
#endif
