#include "core/io/formats/slicer_segments.hpp"

#include "core/io/looks.hpp"

namespace voxloupe::io {
namespace {

std::string segment_key(std::size_t segment, std::string_view part) {
  return fmt::format("Segment{}_{}", segment, part);
}

bool has_segment(const Fields& pairs, std::size_t segment) {
  return pairs.find(segment_key(segment, "ID")) || pairs.find(segment_key(segment, "Name"));
}

// A pair's value has two escapes, \n and \\.
std::string unescaped_value(std::string_view value) {
  std::string text;
  for (std::size_t i = 0; i < value.size(); ++i) {
    const bool escape = is_one_of(value.substr(i, 2), {"\\n", "\\\\"});
    i += escape ? 1 : 0;
    text += escape && value[i] == 'n' ? '\n' : value[i];
  }
  return text;
}

std::string escaped_value(std::string_view text) {
  std::string value;
  for (const char letter : text) {
    value += letter == '\n' || letter == '\r' ? "\\n" : std::string(letter == '\\' ? 2 : 1, letter);
  }
  return value;
}

std::optional<glm::vec3> segment_color(std::string_view text) {
  const std::vector<std::string_view> words = split(text);
  if (words.size() < 3) return std::nullopt;
  const auto part = [&](int i) { return to_real(words[i]).value_or(-1); };
  return color_from({part(0), part(1), part(2)}, 1);
}

}  // namespace

bool is_segmentation(const Fields& pairs) {
  return has_segment(pairs, 0) || pairs.find("Segmentation_ContainedRepresentationNames");
}

void take_segments(Reading& reading, const Fields& pairs) {
  Volume& volume = reading.volume();
  std::vector<LabelLook> looks;
  for (std::size_t i = 0; has_segment(pairs, i); ++i) {
    const auto text = [&](std::string_view part) { return pairs.text(segment_key(i, part)); };
    // Before Slicer 4.11, each segment had a layer of its own, in which it was 1.
    const std::int64_t label = pairs.integer_or(segment_key(i, "LabelValue"), 1);
    const bool shares = pairs.find(segment_key(i, "LabelValue")) && volume.layout.channels == 1;
    const std::int64_t layer = pairs.integer_or(segment_key(i, "Layer"), shares ? 0 : std::int64_t(i));
    const std::string name = unescaped_value(pairs.find(segment_key(i, "Name")).value_or(text("ID")));
    if (layer >= 0 && layer < volume.layout.channels) {
      looks.push_back({label, int(layer), name, segment_color(text("Color"))});
    } else {
      reading.warn("The segment {} is said to be in layer {}, which the file does not hold.", quote(name), layer);
    }
  }
  mark_as_labels(volume);
  take_label_looks(volume, std::move(looks));
  if (volume.layout.channels > 1)
    reading.note("The segments lie in {} layers, which are channels.", volume.layout.channels);
}

std::string segment_lines(const Volume& volume) {
  std::string lines;
  for (std::size_t i = 0; volume.holds_labels && volume.label_looks && i < volume.label_looks->size(); ++i) {
    const LabelLook& look = (*volume.label_looks)[i];
    const auto add = [&](std::string_view part, const auto& value) {
      lines += fmt::format("{}:={}\n", segment_key(i, part), value);
    };
    add("ID", fmt::format("Segment_{}", i + 1));
    add("Name", escaped_value(look.name));
    add("Layer", look.channel);
    add("LabelValue", look.label);
    if (look.color) add("Color", fmt::format("{} {} {}", look.color->r, look.color->g, look.color->b));
  }
  return lines;
}

}  // namespace voxloupe::io
