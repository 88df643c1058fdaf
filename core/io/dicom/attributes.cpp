#include "core/io/dicom/attributes.hpp"

#include <algorithm>
#include <cmath>

#include "core/io/bytes/text.hpp"
#include "core/support/error.hpp"

namespace voxloupe::io::dicom {

Attributes::Attributes(std::string description) {
  constexpr std::size_t kDeepest = 8;
  const auto tree = std::make_shared<Tree>();
  tree->text = std::move(description);
  std::vector<Item*> open{&tree->root};
  for (const std::string_view line : split(tree->text, "\n")) {
    if (const std::size_t equals = line.find('='); equals != std::string_view::npos) {
      open.back()->values[line.substr(0, equals)] = line.substr(equals + 1);
    } else if (line.ends_with('{')) {
      if (open.size() > kDeepest) fail("its sequences are nested too deeply");
      open.push_back(&open.back()->sequences[line.substr(0, line.size() - 1)].emplace_back());
    } else if (open.size() > 1) {
      open.pop_back();
    }
  }
  layers_[0] = &tree->root;
  tree_ = tree;
}

std::optional<std::string_view> Attributes::find(std::string_view name) const {
  for (const Item* layer : layers_) {
    if (layer == nullptr) break;
    if (const auto found = layer->values.find(name); found != layer->values.end()) return found->second;
  }
  return std::nullopt;
}

std::string Attributes::word(std::string_view name) const { return keyword(text(name)); }

bool Attributes::lists(std::string_view name, std::string_view value) const {
  const std::string all = word(name);
  return std::ranges::count(split(all, "\\"), value) > 0;
}

std::optional<double> Attributes::number(std::string_view name) const {
  const std::string_view all = text(name);
  const std::optional<double> value = to_real(trim(all.substr(0, all.find('\\'))));
  return value && std::isfinite(*value) ? value : std::nullopt;
}

std::vector<double> Attributes::numbers(std::string_view name) const {
  std::vector<double> values;
  for (const std::string_view part : split(text(name), "\\ ")) {
    const std::optional<double> value = to_real(part);
    if (!value) return {};
    values.push_back(*value);
  }
  return values;
}

std::vector<double> Attributes::lengths(std::string_view name, std::size_t count) const {
  std::vector<double> values = has(name) ? reals(text(name), count, name) : std::vector<double>(count);
  for (const double value : values) {
    if (!(std::abs(value) < 1e12)) fail("{} is out of range: {}", name, quote(text(name)));
  }
  return values;
}

std::vector<Attributes> Attributes::items(std::string_view sequence) const {
  const std::vector<Item>* found = find_items(sequence);
  std::vector<Attributes> all(found == nullptr ? 0 : found->size());
  for (std::size_t i = 0; i < all.size(); ++i) {
    all[i].tree_ = tree_;
    all[i].layers_[0] = &(*found)[i];
  }
  return all;
}

Attributes Attributes::with(const Attributes& item) const {
  Attributes both = *this;
  both.layers_ = {item.layers_[0], layers_[0], layers_[1]};
  return both;
}

const std::vector<Attributes::Item>* Attributes::find_items(std::string_view sequence) const {
  for (const Item* layer : layers_) {
    if (layer == nullptr) break;
    if (const auto found = layer->sequences.find(sequence); found != layer->sequences.end()) return &found->second;
  }
  return nullptr;
}

}  // namespace voxloupe::io::dicom
