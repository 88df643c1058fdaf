#pragma once

#include <pugixml.hpp>
#include <string>
#include <vector>

#include "core/io/bytes/text.hpp"
#include "core/support/error.hpp"
#include "core/support/letters.hpp"

namespace voxloupe::io {

inline bool starts_as_xml(std::string_view text) { return trim(without_bom(text)).starts_with('<'); }

/// `text` must outlive the document, which points into it.
inline void parse_xml(pugi::xml_document& document, std::string& text) {
  const pugi::xml_parse_result result =
      document.load_buffer_inplace(text.data(), text.size(), pugi::parse_default, pugi::encoding_utf8);
  if (!result) fail("the XML is damaged or cut short at byte {}: {}", result.offset, lower_case(result.description()));
}

/// The child elements with this name, in any letter case and namespace.
inline std::vector<pugi::xml_node> children_named(pugi::xml_node parent, std::string_view name) {
  std::vector<pugi::xml_node> found;
  for (const pugi::xml_node child : parent.children()) {
    const std::string_view full = child.name();
    if (lower_case(full.substr(full.find(':') + 1)) == lower_case(name)) found.push_back(child);
  }
  return found;
}

inline pugi::xml_node child_named(pugi::xml_node parent, std::string_view name) {
  const std::vector<pugi::xml_node> found = children_named(parent, name);
  return found.empty() ? pugi::xml_node() : found.front();
}

inline Fields attributes_of(pugi::xml_node element) {
  Fields fields;
  for (const pugi::xml_attribute attribute : element.attributes()) fields.set(attribute.name(), attribute.value());
  return fields;
}

}  // namespace voxloupe::io
