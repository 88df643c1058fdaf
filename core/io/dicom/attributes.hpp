#pragma once

#include <array>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace voxloupe::io::dicom {

/// What a worker has described of a file, a frame or an item, by keyword. A cheap value.
class Attributes {
 public:
  Attributes() = default;
  /// From the answer to Task::Describe.
  explicit Attributes(std::string description);

  bool has(std::string_view name) const { return find(name).has_value(); }
  std::optional<std::string_view> find(std::string_view name) const;
  /// These two are empty where it is missing. A word is as `keyword` spells it.
  std::string_view text(std::string_view name) const { return find(name).value_or(""); }
  std::string word(std::string_view name) const;
  /// Whether one of its values is the word `value`.
  bool lists(std::string_view name, std::string_view value) const;

  /// The first value, unless it is malformed or not finite.
  std::optional<double> number(std::string_view name) const;
  /// All values, or none where one is malformed.
  std::vector<double> numbers(std::string_view name) const;
  /// `count` values, or zeros where it is missing. Throws Error where they are not that.
  std::vector<double> lengths(std::string_view name, std::size_t count) const;

  std::vector<Attributes> items(std::string_view sequence) const;
  /// Equal for frames that share the sequence, and null where there is none.
  const void* identity(std::string_view sequence) const { return find_items(sequence); }
  /// These attributes, with those of one of their own items winning.
  Attributes with(const Attributes& item) const;

 private:
  struct Item {
    std::map<std::string_view, std::string_view> values;
    std::map<std::string_view, std::vector<Item>> sequences;
  };
  struct Tree {
    std::string text;
    Item root;
  };

  const std::vector<Item>* find_items(std::string_view sequence) const;

  std::shared_ptr<const Tree> tree_;
  std::array<const Item*, 3> layers_{};  // enough for a frame, the shared groups and the file; the first wins
};

}  // namespace voxloupe::io::dicom
