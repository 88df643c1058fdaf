#include "viewer/files/view_members.hpp"

namespace voxloupe {

void export_members(Record& record, ExportChoice& choice) {
  record.choice("subject", choice.subject);
  record.choice("pane", choice.pane);
  record.vector("size", choice.size, {1, kLargestPictureSide});
  record.flag("keeps_shape", choice.keeps_shape);
  if (glm::vec4* background = record.optional("background", choice.background))
    record.vector("background", *background, {0, 1});
  record.flag("dark_on_light", choice.dark_on_light);
  record.object("draw", [&](Record& inner) {
    for (std::size_t i = 0; i < names_of(Annotation{}).size(); ++i) {
      bool drawn = choice.draws(Annotation(i));
      inner.flag(names_of(Annotation{})[i], drawn);
      choice.set_drawn(Annotation(i), drawn);
    }
  });
  if (record.takes("line_width", choice.line_width > 0)) record.number("line_width", choice.line_width, {0.25, 1000});
  record.number("text_scale", choice.text_scale, {kTextScales.low, kTextScales.high});
  record.vector("mosaic", choice.grid, {1, kMostMosaicSide});
  if (glm::dvec2* range = record.optional("range", choice.range)) record.vector("range", *range, {0, 1});
  record.choice("motion", choice.motion);
  if (record.takes("frames", choice.frames > 0)) record.number("frames", choice.frames, {1, kMostFrames});
  if (record.takes("fps", choice.frames_per_second > 0))
    record.number("fps", choice.frames_per_second, {kFrameRates.low, kFrameRates.high});
}

}  // namespace voxloupe
