#include <fmt/format.h>
#include <gdcmSequenceOfItems.h>

#include <cstring>

#include "core/io/dicom/worker/csa.hpp"
#include "core/io/dicom/worker/dictionary.hpp"
#include "core/io/dicom/worker/elements.hpp"
#include "core/io/dicom/worker/pixel_format.hpp"

namespace voxloupe::io::dicom {
namespace {

constexpr std::size_t kLongestValue = 256;
constexpr int kDeepestItem = 6;

// Anonymisers may drop a block's creator and keep its elements.
const Attribute* attribute_for(const gdcm::DataSet& data, const gdcm::Tag& tag) {
  if (tag.IsPrivate() && tag.GetElement() < 0x1000) return nullptr;
  const std::uint32_t key = tag.IsPrivate() ? (tag.GetElementTag() & 0xffff'00ff) | 0x1000 : tag.GetElementTag();
  const auto* const found = std::ranges::lower_bound(kAttributes, key, {}, &Attribute::tag);
  if (found == kAttributes.end() || found->tag != key) return nullptr;
  if (!tag.IsPrivate()) return found;
  const std::string creator = text_of(data, tag.GetPrivateCreator());
  return creator == found->creator || (creator.empty() && key == tag.GetElementTag()) ? found : nullptr;
}

template <class T, class Shown = T>
std::string listed(std::string_view bytes) {
  std::string text;
  for (T value{}; bytes.size() >= sizeof value; bytes.remove_prefix(sizeof value)) {
    std::memcpy(&value, bytes.data(), sizeof value);
    fmt::format_to(std::back_inserter(text), "{}{}", text.empty() ? "" : "\\", Shown(value));
  }
  return text;
}

std::string listed_tags(std::string_view bytes) {
  std::string text;
  for (std::array<std::uint16_t, 2> tag{}; bytes.size() >= sizeof tag; bytes.remove_prefix(sizeof tag)) {
    std::memcpy(tag.data(), bytes.data(), sizeof tag);
    text += fmt::format("{}{:04x}{:04x}", text.empty() ? "" : "\\", tag[0], tag[1]);
  }
  return text;
}

class Describer {
 public:
  Describer(const DicomFile& file, const PixelFormat& format)
      : character_set_(text_of(file.data(), {0x0008, 0x0005})), is_label_map_(format.is_label_map) {
    const char kind = format.is_real ? 'f' : format.is_signed && !format.has_palette() ? 'i' : 'u';
    text = fmt::format("Rows={}\nColumns={}\nNumberOfFrames={}\nPixelChannels={}\nPixelType={}{}\n", format.rows,
                       format.columns, format.frames, format.has_palette() ? 3 : format.samples, kind,
                       8 * format.sample_bytes());
    if (file.syntax().IsEncapsulated()) text += "Compressed=\n";
    add_all(file.data(), 0);
  }

  std::string text;

 private:
  void add_all(const gdcm::DataSet& data, int depth) {
    for (const gdcm::DataElement& element : data.GetDES()) {
      const Attribute* attribute = attribute_for(data, element.GetTag());
      if (attribute == nullptr || element.IsEmpty()) continue;
      if (attribute->form == Form::Sequence || attribute->form == Form::Merged) {
        if (depth < kDeepestItem) add_items(*attribute, element, depth + 1);
      } else {
        add_value(*attribute, bytes_of(data, element.GetTag()));
      }
    }
  }

  void add_items(const Attribute& attribute, const gdcm::DataElement& element, int depth) {
    const gdcm::SmartPointer<gdcm::SequenceOfItems> items = element.GetValueAsSQ();
    if (items == nullptr) return;
    for (const gdcm::Item& item : items->Items) {
      if (attribute.form == Form::Merged) return add_all(item.GetNestedDataSet(), depth);
      text.append(attribute.keyword) += "{\n";
      add_all(item.GetNestedDataSet(), depth);
      text += "}\n";
    }
  }

  void add_value(const Attribute& attribute, std::string_view bytes) {
    const std::string_view name = attribute.keyword;
    const std::string_view start = bytes.substr(0, kLongestValue);
    switch (attribute.form) {
      case Form::LongText:
        return add(name, trimmed(bytes));
      case Form::Name:
        return add(name, trimmed(to_utf8(std::string(start), character_set_)));
      case Form::US:
        return add(name, listed<std::uint16_t>(bytes));
      case Form::UL:
        return add(name, listed<std::uint32_t>(start));
      case Form::FL:
        return add(name, listed<float, double>(start));
      case Form::FD:
        return add(name, listed<double>(bytes));
      case Form::AT:
        return add(name, listed_tags(start));
      case Form::Palette:
        return add(name, listed<std::uint16_t>(is_label_map_ ? bytes : ""));
      case Form::Csa:
        for (const char* entry : {"NumberOfImagesInMosaic", "SliceNormalVector"}) add(entry, csa_entry(bytes, entry));
        return;
      default:
        return add(name, trimmed(start));
    }
  }

  void add(std::string_view keyword, std::string_view value) {
    if (!value.empty()) text += fmt::format("{}={}\n", keyword, value);
  }

  std::string character_set_;
  bool is_label_map_;
};

}  // namespace

std::string describe(const DicomFile& file) { return file.has_image() ? Describer(file, PixelFormat(file)).text : ""; }

}  // namespace voxloupe::io::dicom
