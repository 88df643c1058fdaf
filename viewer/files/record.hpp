#pragma once

#include <cfloat>
#include <functional>
#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/support/host_device.hpp"
#include "core/support/names.hpp"

namespace voxloupe {

/// What a number may be. The kernels compute in floats.
struct Limits {
  double least = -FLT_MAX;
  double most = FLT_MAX;
};

/// A JSON object that is being written or read, so that one list of members serves both. In reading, a member that is
/// absent keeps its value, and one that is wrong throws an Error that says where it is.
class Record {
 public:
  using Members = std::function<void(Record&)>;

  static std::string write(const Members& members, bool on_one_line = false);
  /// Returns where the members are that nothing asked for.
  static std::vector<std::string> read(std::string_view text, const Members& members);
  /// JSON holds only UTF-8, and a file's name may be any bytes.
  static bool can_hold(const std::string& words);

  bool reading() const { return unknown_ != nullptr; }
  bool has(const char* name) const;
  /// Whether to visit a member that is written only where it is `wanted`.
  bool takes(const char* name, bool wanted) const { return reading() ? has(name) : wanted; }
  /// The same for a member that may be absent: returns the value to visit, or null.
  template <class T>
  T* optional(const char* name, std::optional<T>& value) const {
    if (!takes(name, value.has_value())) return nullptr;
    return value ? &*value : &value.emplace();
  }
  void require(const char* name) const;
  /// In reading, refuses a member unless it is `good`. `expected` follows "must be".
  void check(const char* name, bool good, const std::string& expected) const;

  void flag(const char* name, bool& value);
  void text(const char* name, std::string& value);
  void object(const char* name, const Members& members);
  void numbers(const char* name, std::vector<double>& values, Limits limits = {});

  template <class T>
  void number(const char* name, T& value, Limits limits = {}) {
    auto wide = double(value);
    exchange(name, {&wide, 1}, kind_of<T>(), limits);
    value = T(wide);
  }

  template <int N, class T>
  void vector(const char* name, glm::vec<N, T>& value, Limits limits = {}) {
    glm::vec<N, double> wide(value);
    exchange(name, {&wide.x, N}, kind_of<T>(), limits);
    value = wide;
  }

  template <class E>
  void choice(const char* name, E& value) {
    value = E(exchange(name, names_of(E{}), std::size_t(value)));
  }

  /// A list of objects. `members` is called with the Record and the item.
  template <class T, class Each>
  void list(const char* name, std::vector<T>& items, const Each& members) {
    items.resize(begin_list(name, items.size()));
    if (!has(name)) return;
    for (std::size_t i = 0; i < items.size(); ++i) item(name, i, [&](Record& record) { members(record, items[i]); });
  }

 private:
  enum class Kind { Whole, Float, Double };

  template <class T>
  static constexpr Kind kind_of() {
    return std::is_integral_v<T> ? Kind::Whole : std::is_same_v<T, float> ? Kind::Float : Kind::Double;
  }

  Record(nlohmann::ordered_json& node, std::string place, std::vector<std::string>* unknown)
      : node_(node), place_(std::move(place)), unknown_(unknown) {}

  void visit(const Members& members);
  /// Null where a member that is being read is absent.
  nlohmann::ordered_json* member(const char* name);
  /// One value is a plain number, and several are a list.
  void exchange(const char* name, std::span<double> values, Kind kind, Limits limits);
  std::size_t exchange(const char* name, std::span<const char* const> names, std::size_t index);
  std::size_t begin_list(const char* name, std::size_t count);
  void item(const char* name, std::size_t index, const Members& members);

  nlohmann::ordered_json& node_;
  std::string place_;  // empty, or such as "layers[0]."
  std::vector<std::string>* unknown_;
  std::vector<std::string> asked_;
};

}  // namespace voxloupe
