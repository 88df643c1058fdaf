#pragma once

#include <algorithm>

#include "viewer/cli/command.hpp"
#include "viewer/state/first_view.hpp"

namespace voxloupe {

/// Flags that edit a View. Each is checked when it is parsed, and applied once the files are open.
class ViewFlags {
 public:
  explicit ViewFlags(Flags& flags) : flags_(flags) {}

  void declare_sampler();
  void declare_plane();
  void declare_colors();
  void declare_3d();

  /// What no flag has spelled out.
  Automatic automatic() const { return automatic_; }
  /// Also warns where an address mode is not the one in effect.
  void apply(View& view) const;
  /// The sampler that the flags make of `sampler`, without that warning.
  Sampler apply(Sampler sampler) const;

 private:
  using Edit = std::function<void(View&)>;

  /// `parse` turns the flag's text into a value, which `set(view, value)` applies.
  template <class Parse, class Set>
  void add(const std::string& name, const std::string& form, const std::string& help, Parse parse, Set set);
  void declare_labels();
  void declare_paths();
  void add_toggle(const std::string& name, const std::string& help, Edit edit);

  Flags& flags_;
  std::vector<Edit> edits_;
  Automatic automatic_;
  bool interpolates_ = false;  // --filter asks for it
};

template <class Parse, class Set>
void ViewFlags::add(const std::string& name, const std::string& form, const std::string& help, Parse parse, Set set) {
  flags_.value(name, form, help, [this, name, parse, set](const std::string& text) {
    const auto is_among = [&](std::initializer_list<std::string_view> names) {
      return std::ranges::count(names, name) > 0;
    };
    automatic_.camera &= !is_among({"--azimuth", "--elevation", "--distance", "--pan"});
    automatic_.look &= !is_among({"--mode", "--preset", "--window", "--colormap", "--level"});
    edits_.push_back([set, value = parse(text)](View& view) { set(view, value); });
  });
}

/// Says so where wrap or mirror acts as clamp.
void warn_about_address(const Sampler& sampler);

}  // namespace voxloupe
