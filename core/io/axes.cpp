#include "core/io/axes.hpp"

#include <algorithm>

#include "core/io/bytes/text.hpp"
#include "core/support/letters.hpp"

namespace voxloupe::io {
namespace {

constexpr char kNoRole = '?';
constexpr std::int64_t kMostUsualChannels = 4;

char role_named(std::string_view name) {
  const std::string word = keyword(name);
  if (is_one_of(word, {"x", "lon", "longitude"})) return 'x';
  if (is_one_of(word, {"y", "lat", "latitude"})) return 'y';
  if (word == "z") return 'z';
  if (is_one_of(word, {"t", "time"})) return 't';
  return is_one_of(word, {"c", "channel", "channels", "band"}) ? 'c' : kNoRole;
}

// Of five axes, the channels may be the last, or the second as in PyTorch and OME. A last one that is about as long as
// those before it is x.
std::size_t channel_axis_of_five(const std::vector<std::int64_t>& shape) {
  return shape[4] > kMostUsualChannels && shape[1] < shape[4] && shape[4] >= std::min(shape[2], shape[3]) / 2 ? 1 : 4;
}

// From the fastest axis on, the open ones become x, y, z and frames. A short last axis that space can spare is
// channels.
void fill_open_roles(std::string& roles, const std::vector<std::int64_t>& shape, bool channels_last) {
  if (roles == std::string(5, kNoRole) && !channels_last) roles[channel_axis_of_five(shape)] = 'c';
  std::string left = "xyz";
  std::erase_if(left, [&](char role) { return roles.find(role) != std::string::npos; });
  const auto spare = std::ranges::count(roles, kNoRole) - std::ssize(left);
  const auto lacks = [&](char role) { return roles.find(role) == std::string::npos; };
  if (spare > 0 && roles.back() == kNoRole && lacks('c') && (shape.back() <= kMostUsualChannels || spare > 1))
    roles.back() = 'c';
  if (!lacks('t') && lacks('c')) left += 'c';
  std::size_t next = 0;
  for (auto role = roles.rbegin(); role != roles.rend(); ++role) {
    if (*role == kNoRole) *role = next < left.size() ? left[next++] : 't';
  }
}

/// PyTorch puts channels before space. Returns that reading where it is likelier than the default's `roles`.
std::string likelier_roles(const std::string& roles, const std::vector<std::int64_t>& shape) {
  if (roles == "tzyx" && shape[0] > 1 && shape[0] <= kMostUsualChannels) return "czyx";
  if (roles == "tzyxc" && shape[4] > kMostUsualChannels && shape[1] <= kMostUsualChannels) return "tczyx";
  return "";
}

}  // namespace

std::string given_roles(std::string_view axes, std::size_t count) {
  std::string roles = lower_case(axes);
  if (roles.size() != count) fail("the array has {} axes, but {} names {}", count, quote(roles), roles.size());
  for (const char role : roles) {
    if (std::ranges::count(roles, role) > 1 || std::ranges::count(std::string_view("tzyxc"), role) == 0) {
      fail("the axes {} should be letters of \"tzyxc\", each at most once", quote(roles));
    }
  }
  return roles;
}

std::string axis_roles(Reading& reading, const std::vector<std::int64_t>& shape, const std::vector<std::string>& names,
                       bool channels_last) {
  if (shape.empty()) fail("it holds a single number, not an array");
  reading.takes_axes = true;
  if (!reading.options.axes.empty()) return given_roles(reading.options.axes, shape.size());

  std::string roles(shape.size(), kNoRole);
  for (std::size_t i = 0; names.size() == shape.size() && i < names.size(); ++i) {
    if (const char role = role_named(names[i]); roles.find(role) == std::string::npos) roles[i] = role;
  }
  const std::size_t open = std::ranges::count(roles, kNoRole);
  if (open == 0) return roles;
  if (open > 5) fail("the array has {} axes, and a volume has at most 5", shape.size());
  const bool names_channels = roles.find('c') != std::string::npos;
  fill_open_roles(roles, shape, channels_last);
  const std::size_t guessed = names_channels ? std::string::npos : roles.find('c');
  if (const std::string other = open == shape.size() ? likelier_roles(roles, shape) : ""; !other.empty()) {
    const bool as_frames = guessed == std::string::npos;
    reading.loaded.notes.push_back(
        {fmt::format("The array's axes are taken to be {}, slowest first, which gives {} {}. If its channels come "
                     "first, as in PyTorch, it needs --axes {}.",
                     roles, as_frames ? shape[0] : shape[guessed], as_frames ? "frames" : "channels", other),
         true, Note::Kind::OtherAxes, other});
  } else if (guessed != std::string::npos && shape[guessed] > kMostUsualChannels) {
    reading.warn("The array's axes are taken to be {}, slowest first, which gives {} channels; --axes says otherwise.",
                 roles, shape[guessed]);
  } else {
    reading.note("The array's axes are taken to be {}, slowest first; --axes says otherwise.", roles);
  }
  return roles;
}

}  // namespace voxloupe::io
