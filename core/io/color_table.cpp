#include "core/io/color_table.hpp"

#include <algorithm>

#include "core/io/bytes/file.hpp"
#include "core/io/bytes/xml.hpp"
#include "core/io/looks.hpp"
#include "core/io/reader.hpp"

namespace voxloupe {
namespace {

using TableWords = std::vector<std::string_view>;

std::optional<LabelLook> table_look(std::string_view label, std::string_view name,
                                    const std::array<std::string_view, 3>& parts) {
  const auto part = [&](int i) { return io::to_real(io::trim(parts[i])).value_or(-1); };
  const auto number = io::to_integer(io::trim(label));
  const auto color = io::color_from({part(0), part(1), part(2)}, 255);
  if (!number || !color) return std::nullopt;
  return LabelLook{*number, 0, std::string(name), color};
}

/// ITK-SNAP has `label R G B A visible mesh "name"`, and the others `label name R G B A`.
std::optional<LabelLook> spaced_look(std::string_view line) {
  const TableWords described = io::split(line.substr(0, line.find('"')));
  if (described.size() == 7 && line.find('"') != std::string_view::npos) {
    const std::string_view name = line.substr(line.find('"') + 1);
    return table_look(described[0], name.substr(0, name.rfind('"')), {described[1], described[2], described[3]});
  }
  TableWords words = io::split(line);
  words.erase(std::ranges::find_if(words, [](std::string_view word) { return word[0] == '#'; }), words.end());
  if (words.size() < 5) return std::nullopt;
  // A name may have spaces, and the opacity may be missing.
  const bool has_opacity = words.size() > 5 && io::to_real(words[words.size() - 4]);
  const std::size_t red = words.size() - (has_opacity ? 4 : 3);
  const std::string_view name(words[1].data(), words[red].data());
  return table_look(words[0], io::trim(io::trim(name), "\""), {words[red], words[red + 1], words[red + 2]});
}

std::vector<std::string> csv_cells(std::string_view line) {
  std::vector<std::string> cells(1);
  bool quoted = false;
  for (std::size_t i = 0; i < line.size(); ++i) {
    if (line[i] == '"' && !(quoted && line.substr(i, 2) == "\"\"")) {
      quoted = !quoted;
    } else if (line[i] == ',' && !quoted) {
      cells.emplace_back();
    } else {
      cells.back() += line[i];
      i += line[i] == '"' ? 1 : 0;
    }
  }
  return cells;
}

std::optional<LabelLook> csv_look(std::string_view line, const std::vector<std::string>& heading) {
  const std::vector<std::string> cells = csv_cells(line);
  io::Fields fields;
  for (std::size_t i = 0; i < std::min(cells.size(), heading.size()); ++i) fields.set(heading[i], cells[i]);
  return table_look(fields.text("LabelValue"), fields.text("Name"),
                    {fields.text("Color_R"), fields.text("Color_G"), fields.text("Color_B")});
}

std::vector<LabelLook> parse_color_table(std::string_view text) {
  std::vector<LabelLook> looks;
  std::vector<std::string> heading;
  for (const std::string_view whole_line : io::split(io::without_bom(text), "\r\n")) {
    const std::string_view line = io::trim(whole_line);
    if (line.empty() || line.front() == '#') continue;
    if (looks.empty() && io::keyword(csv_cells(line).front()) == "labelvalue") {
      heading = csv_cells(line);
      continue;
    }
    const std::optional<LabelLook> look = heading.empty() ? spaced_look(line) : csv_look(line, heading);
    if (!look) fail("the line {} is not a label with its name, and red, green and blue from 0 to 255", io::quote(line));
    looks.push_back(*look);
  }
  Volume sorted;
  io::take_label_looks(sorted, std::move(looks));
  if (!sorted.label_looks) fail("it names no labels");
  return *sorted.label_looks;
}

}  // namespace

std::vector<LabelLook> load_color_table(const std::filesystem::path& path) {
  return io::naming(path, [&] {
    const io::File file(path);
    if (file.size() > 256 << 20) fail("it is too large for a colour table");
    return parse_color_table(file.head(file.size()));
  });
}

std::vector<LabelLook> io::xml_label_table(std::string text) {
  std::vector<LabelLook> looks;
  pugi::xml_document document;
  if (!document.load_buffer_inplace(text.data(), std::min(text.size(), text.find('\0')))) return looks;
  const auto is_table = [](pugi::xml_node node) { return std::string_view(node.name()) == "LabelTable"; };
  for (const pugi::xml_node label : children_named(document.find_node(is_table), "Label")) {
    const Fields fields = attributes_of(label);
    const auto key = to_integer(fields.find("Key").value_or(fields.text("Index")));
    const auto color =
        color_from({fields.real_or_nan("Red"), fields.real_or_nan("Green"), fields.real_or_nan("Blue")}, 1);
    if (key) looks.push_back({*key, 0, std::string(trim(label.text().get())), color});
  }
  return looks;
}

}  // namespace voxloupe
