#include "core/io/dicom/values.hpp"

#include <algorithm>
#include <cmath>

#include "core/io/bytes/text.hpp"
#include "core/io/dicom/suv.hpp"
#include "core/io/looks.hpp"

namespace voxloupe::io::dicom {
namespace {

Modality modality_named(std::string_view word) {
  if (word == "ct") return Modality::Ct;
  if (word == "mr") return Modality::Mr;
  if (is_one_of(word, {"pt", "nm"})) return Modality::Emission;
  if (word == "rtdose") return Modality::Dose;
  return is_one_of(word, {"us", "ivus"}) ? Modality::Ultrasound : Modality::Unknown;
}

// DICOM's defined terms and UCUM's codes, as people write them. "US" is unspecified.
std::string unit_named(std::string_view term) {
  constexpr std::array<std::pair<std::string_view, std::string_view>, 17> kUnits{{
      {"us", ""},
      {"1", ""},
      {"none", ""},
      {"[hnsf'u]", "HU"},
      {"gy", "Gy"},
      {"relative", "relative"},
      {"bqml", "Bq/ml"},
      {"bq/ml", "Bq/ml"},
      {"cnts", "counts"},
      {"{counts}", "counts"},
      {"cps", "counts/s"},
      {"gml", "g/ml"},
      {"{suvbw}g/ml", kSuvUnit},
      {"g/ml{suvbw}", kSuvUnit},
      {"1cm", "1/cm"},
      {"mgml", "mg/ml"},
      {"pct", "%"},
  }};
  const std::string word = keyword(term);
  const auto* const known = std::ranges::find_if(kUnits, [&](const auto& unit) { return unit.first == word; });
  return std::string(known == kUnits.end() ? term : known->second);
}

std::string unit_of_rescale(const Attributes& attributes) {
  if (attributes.word("Units") == "gml" && is_one_of(attributes.word("SUVType"), {"", "bw"})) {
    return std::string(kSuvUnit);
  }
  if (attributes.has("Units")) return unit_named(attributes.text("Units"));
  if (attributes.has("RescaleType")) return unit_named(attributes.text("RescaleType"));
  return attributes.word("Modality") == "ct" && attributes.has("RescaleIntercept") ? "HU" : "";
}

/// What an image's stored values mean.
struct Meaning {
  ValueMap map;
  std::string unit;
  bool window_is_stored = false;  // a window follows a rescale or a modality LUT, but nothing else
  std::string_view warning;
};

Meaning modality_lut(const Image& image) {
  const Attributes item = image.attributes.items("ModalityLUTSequence")[0];
  std::optional<ValueRange> table = lookup_table(item, "LUT", image.shape.type);
  if (!table) return {.warning = "The modality look-up table is incomplete, so it is not applied."};
  return {{{}, std::make_shared<std::vector<ValueRange>>(1, *table)}, unit_named(item.text("ModalityLUTType"))};
}

// Items of one unit may share out the stored values. Any others are alternatives.
Meaning real_world_mapping(const Image& image) {
  const std::vector<Attributes> items = image.attributes.items("RealWorldValueMappingSequence");
  Meaning meaning{.unit = unit_named(items[0].text("CodeValue")), .window_is_stored = true};
  std::vector<ValueRange> ranges;
  for (const Attributes& item : std::span(items).first(std::min<std::size_t>(items.size(), 256))) {
    std::optional<ValueRange> range = real_world_range(item, image.shape.type);
    if (!range && ranges.empty())
      return {.warning = "The real-world value mapping is incomplete, so it is not applied."};
    const auto meets = [&](const ValueRange& other) {
      return other.first <= range->last && range->first <= other.last;
    };
    if (range && item.text("CodeValue") == items[0].text("CodeValue") && std::ranges::none_of(ranges, meets)) {
      ranges.push_back(std::move(*range));
    }
  }
  if (ranges.size() < items.size())
    meaning.warning = "There are several real-world value mappings, and the first is used.";
  std::ranges::sort(ranges, {}, &ValueRange::first);
  if (ranges.size() == 1 && ranges[0].table.empty()) {
    meaning.map.scale = ranges[0].line;
  } else {
    meaning.map.ranges = std::make_shared<std::vector<ValueRange>>(std::move(ranges));
  }
  return meaning;
}

bool nearly_equal(const ValueScale& a, const ValueScale& b) {
  return std::abs(a.slope - b.slope) <= 1e-4 * std::abs(a.slope) &&
         std::abs(a.intercept - b.intercept) <= 1e-4 * (std::abs(a.intercept) + std::abs(a.slope));
}

/// Reads a sequence once for all the frames that share it.
class Meanings {
 public:
  Meaning of(const Image& image) {
    const Attributes& attributes = image.attributes;
    const ValueScale rescale = image.values.scale;
    const bool rescaled = rescale != ValueScale{};
    if (const double dose = attributes.number("DoseGridScaling").value_or(0); dose != 0) {
      const bool differs = rescaled && !nearly_equal(rescale, {dose, 0});
      return {{{dose, 0}},
              unit_named(attributes.text("DoseUnits")),
              !rescaled,
              differs ? "The dose grid also has a RescaleSlope or RescaleIntercept, which is ignored." : ""};
    }
    Meaning plain{{rescale}, image.shape.channels == 1 ? unit_of_rescale(attributes) : ""};
    if (image.shape.channels > 1) return plain;
    if (const Meaning* table = cached(image, "ModalityLUTSequence", modality_lut)) {
      if (!rescaled) return *table;
      plain.warning = "The file has both a rescale and a modality look-up table, and the rescale is used.";
    } else if (const Meaning* mapping = cached(image, "RealWorldValueMappingSequence", real_world_mapping)) {
      const bool agrees = !mapping->map.ranges && nearly_equal(rescale, mapping->map.scale);
      if (!rescaled && !agrees) return *mapping;
      if (agrees && !mapping->unit.empty()) plain.unit = mapping->unit;
      plain.warning =
          agrees ? mapping->warning : "The rescale and the real-world value mapping disagree, and the rescale is used.";
    }
    return plain;
  }

 private:
  const Meaning* cached(const Image& image, std::string_view sequence, Meaning (*read)(const Image&)) {
    const void* identity = image.attributes.identity(sequence);
    if (identity == nullptr) return nullptr;
    if (!known_.contains(identity)) known_[identity] = read(image);
    return &known_[identity];
  }

  std::map<const void*, Meaning> known_;
};

std::vector<double> suv_factors(Reading& reading, const std::vector<Image>& slices) {
  std::string& unit = reading.volume().value_unit;
  if (reading.options.suv) {
    SuvScaling suv = body_weight_suv(slices, unit);
    std::ranges::move(suv.notes, std::back_inserter(reading.loaded.notes));
    unit = kSuvUnit;
    return std::move(suv.factors);
  }
  try {
    if (is_pet(slices[0]) && unit != kSuvUnit) {
      body_weight_suv(slices, unit);
      reading.note("The values are in {}. Body-weight SUV is available with --suv.", unit);
    }
  } catch (const Error& lack) {
    reading.note("{}.", lack.what());
  }
  return std::vector<double>(slices.size(), 1);
}

std::optional<glm::dvec2> window_of(const Image& image, const Meaning& meaning) {
  const std::optional<double> centre = image.attributes.number("WindowCenter");
  const double width = image.attributes.number("WindowWidth").value_or(0);
  if (!centre || width <= 0 || image.shape.channels > 1) return std::nullopt;
  const ValueMap map = meaning.window_is_stored ? meaning.map : ValueMap{};
  const auto [low, high] = std::minmax({map.real(*centre - width / 2), map.real(*centre + width / 2)});
  return window_between(low, high);
}

// Scanners fit a window to each slice, and those at the ends may be empty.
void take_window(Volume& volume, std::vector<glm::dvec2> windows) {
  if (windows.empty()) return;
  std::ranges::stable_sort(windows, {}, [](glm::dvec2 window) { return window.y - window.x; });
  volume.channel_looks = {{.window = windows[windows.size() / 2]}};
}

std::optional<double> padding_of(const Image& image) {
  std::optional<double> stored = image.attributes.number("PixelPaddingValue");
  if (stored) stored = as_pixel_value(*stored, image.shape.type);
  if (!is_integer(image.shape.type)) {
    stored = image.attributes.number(image.shape.type == ScalarType::F32 ? "FloatPixelPaddingValue"
                                                                         : "DoubleFloatPixelPaddingValue");
  }
  return stored && image.shape.channels == 1 ? std::optional(image.values.real(*stored)) : std::nullopt;
}

// Slices that differ in type or scale can only share a volume as real values.
ScalarType take_scale_or_floats(Reading& reading, const std::vector<Image>& slices) {
  const Image& first = slices[0];
  if (std::ranges::any_of(slices, [](const Image& image) { return image.values.ranges != nullptr; })) {
    reading.note("The file's look-up table is applied, and the real values are held as 32-bit floats.");
  } else if (std::ranges::any_of(slices, [&](const Image& image) {
               return image.values.scale != first.values.scale || image.shape.type != first.shape.type;
             })) {
    reading.note("The slices differ in slope, intercept or type, so their real values are held as 32-bit floats.");
  } else {
    const ValueScale& scale = first.values.scale;
    if (scale.slope == 0 || !std::isfinite(scale.real(1))) fail("the scale of its values is out of range");
    reading.volume().scale = scale;
    return first.shape.type;
  }
  return ScalarType::F32;
}

}  // namespace

ScalarType take_values(Reading& reading, std::vector<Image>& slices) {
  Volume& volume = reading.volume();
  const Attributes& first = slices[0].attributes;
  volume.modality = modality_named(first.word("Modality"));
  volume.shown_inverted = first.word("PhotometricInterpretation") == "monochrome1";
  if (volume.shown_inverted) reading.note("The images are MONOCHROME1, so low values are shown bright.");

  std::vector<Meaning> meanings(slices.size());
  Meanings known;
  std::ranges::transform(slices, meanings.begin(), [&](const Image& image) { return known.of(image); });
  if (std::ranges::count(meanings, meanings[0].unit, &Meaning::unit) == std::ssize(meanings)) {
    volume.value_unit = meanings[0].unit;
  } else {
    reading.warn("The images' values are not all in the same unit.");
  }

  const std::vector<double> factors = suv_factors(reading, slices);
  std::vector<glm::dvec2> windows;
  for (std::size_t i = 0; i < slices.size(); ++i) {
    if (!meanings[i].warning.empty()) slices[i].warnings.push_back(meanings[i].warning);
    if (const auto window = window_of(slices[i], meanings[i])) windows.push_back(*window * factors[i]);
    ValueMap& map = slices[i].values = meanings[i].map;
    map.scale = {map.scale.slope * factors[i], map.scale.intercept * factors[i]};
  }
  take_window(volume, std::move(windows));

  const ScalarType type = take_scale_or_floats(reading, slices);
  const std::optional<double> padding = padding_of(slices[0]);
  if (padding && std::ranges::count(slices, padding, padding_of) == std::ssize(slices)) {
    volume.padding = type == ScalarType::F32 && volume.scale == ValueScale{} ? float(*padding) : *padding;
  }
  return type;
}

}  // namespace voxloupe::io::dicom
