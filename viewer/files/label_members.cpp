#include <fmt/format.h>
#include <fmt/ranges.h>

#include "viewer/files/view_members.hpp"
#include "viewer/state/region_tables.hpp"

namespace voxloupe {
namespace {

/// As text, since many readers of JSON round numbers of 64 bits.
void label_list(Record& record, const char* name, std::vector<std::int64_t>& labels) {
  std::string text = fmt::format("{}", fmt::join(labels, ","));
  record.text(name, text);
  try {
    labels = parse_labels(text);
  } catch (const Error&) {
    record.check(name, false, R"(whole numbers in a text, such as "1,5,12")");
  }
}

void label_look_members(Record& record, LabelLook& look) {
  std::vector labels{look.label};
  record.require("label");
  label_list(record, "label", labels);
  record.check("label", labels.size() == 1, "one label");
  look.label = labels.front();
  if (!Record::can_hold(look.name))
    std::ranges::replace_if(
        look.name, [](unsigned char letter) { return letter > 127; }, '?');
  record.text("name", look.name);
  if (glm::vec3* color = record.optional("color", look.color)) record.vector("color", *color, {0, 1});
}

}  // namespace

void label_members(Record& record, Layer& layer) {
  for (const bool only : {false, true}) {
    const char* name = only ? "only_labels" : "hidden_labels";
    if (!record.takes(name, layer.shown_labels.only == only && !layer.shown_labels.shows_all())) continue;
    std::vector labels(layer.shown_labels.listed.begin(), layer.shown_labels.listed.end());
    label_list(record, name, labels);
    layer.shown_labels = LabelChoice::of(only, std::move(labels));
  }
  if (record.takes("masks_in_3d", layer.masks_in_3d)) record.flag("masks_in_3d", layer.masks_in_3d);
  if (!record.takes("label_looks", !layer.label_looks.empty())) return;
  std::vector<LabelLook>& looks = layer.label_looks.edit();
  record.list("label_looks", looks, label_look_members);
  std::ranges::stable_sort(looks, {}, &LabelLook::label);
}

}  // namespace voxloupe
