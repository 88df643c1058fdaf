#include "core/scene/flow_lines.hpp"

#include <algorithm>
#include <cmath>
#include <optional>

#include "core/support/grid.hpp"

namespace voxloupe {
namespace {

bool is_finite_vector(glm::dvec2 vector) { return std::isfinite(vector.x) && std::isfinite(vector.y); }

/// The middles of square cells, on a grid that has one in the middle of the picture.
std::vector<glm::dvec2> lattice(glm::dvec2 picture, double spacing) {
  const glm::ivec2 reach = picture / (2 * spacing);
  std::vector<glm::dvec2> points;
  for (int y = -reach.y; y <= reach.y; ++y) {
    for (int x = -reach.x; x <= reach.x; ++x) points.push_back(picture / 2.0 + glm::dvec2(x, y) * spacing);
  }
  return points;
}

class StreamlineTracer {
 public:
  StreamlineTracer(const PlaneFlow& flow, double spacing)
      : flow_(flow),
        spacing_(spacing),
        step_(spacing / 8),
        cells_(flow.picture / spacing + 1.0),
        marks_(std::size_t(cells_.x) * cells_.y) {}

  /// Empty where a line passes nearby already, or this one would be a stub.
  Polyline trace(glm::dvec2 seed) {
    if (!direction(seed) || is_crowded(seed, 0.9 * spacing_, 0)) return {};
    ++line_;
    Polyline line = follow(seed, -1);
    std::ranges::reverse(line);
    const Polyline ahead = follow(seed, 1);
    line.insert(line.end(), ahead.begin() + 1, ahead.end());
    if (double(line.size()) * step_ > spacing_) return line;
    for (const glm::dvec2& point : line)
      std::erase_if(cell(point), [&](const Mark& mark) { return mark.line == line_; });
    return {};
  }

 private:
  struct Mark {
    glm::dvec2 point;
    int line;
    int index;  // steps from the line's seed; negative against the flow
  };

  std::optional<glm::dvec2> direction(glm::dvec2 point) const {
    const glm::dvec2 unit = glm::normalize(flow_.at(point));
    return is_finite_vector(unit) ? std::optional(unit) : std::nullopt;
  }

  /// One step of the classical Runge-Kutta method, along the flow's direction.
  std::optional<glm::dvec2> advance(glm::dvec2 point, double step) const {
    glm::dvec2 slope(0);
    glm::dvec2 mean(0);
    for (const auto& [reach, weight] : {std::pair(0.0, 1.0), {0.5, 2}, {0.5, 2}, {1, 1}}) {
      const std::optional<glm::dvec2> found = direction(point + slope * (reach * step));
      if (!found) return std::nullopt;
      slope = *found;
      mean += slope * (weight / 6);
    }
    // Directions that cancel mark a source or a sink.
    const glm::dvec2 next = point + mean * step;
    return glm::length(mean) > 0.8 && direction(next) ? std::optional(next) : std::nullopt;
  }

  Polyline follow(glm::dvec2 seed, int way) {
    Polyline line{seed};
    for (int index = 0;; index += way) {
      cell(line.back()).push_back({line.back(), line_, index});
      const std::optional<glm::dvec2> next = advance(line.back(), way * step_);
      if (!next || is_crowded(*next, spacing_ / 2, index)) return line;
      line.push_back(*next);
    }
  }

  std::vector<Mark>& cell(glm::dvec2 point) { return marks_[linear_index({point / spacing_, 0}, {cells_, 1})]; }

  /// The present line's own points near `index` do not count. Its others count only from nearer, so that a loop closes.
  bool is_crowded(glm::dvec2 point, double distance, int index) const {
    const glm::ivec2 low = glm::max(glm::ivec2((point - distance) / spacing_), 0);
    const glm::ivec2 high = glm::min(glm::ivec2((point + distance) / spacing_), cells_ - 1);
    const auto is_near = [&](const Mark& mark) {
      const glm::dvec2 apart = mark.point - point;
      const bool own = mark.line == line_ && distance < 0.75 * spacing_;
      if (own && std::abs(mark.index - index) < 8) return false;
      return glm::dot(apart, apart) < (own ? distance * distance / 4 : distance * distance);
    };
    for (int y = low.y; y <= high.y; ++y) {
      for (int x = low.x; x <= high.x; ++x) {
        if (std::ranges::any_of(marks_[std::size_t(y) * cells_.x + x], is_near)) return true;
      }
    }
    return false;
  }

  const PlaneFlow& flow_;
  double spacing_;
  double step_;
  glm::ivec2 cells_;
  std::vector<std::vector<Mark>> marks_;  // the lines' points, in cells as wide as the spacing
  int line_ = 0;
};

}  // namespace

glm::dvec2 PlaneFlow::at(glm::dvec2 position) const {
  if (!(position.x >= 0 && position.y >= 0 && position.x < picture.x && position.y < picture.y)) return glm::dvec2(NAN);
  const glm::dvec2 place = glm::clamp(position / picture * glm::dvec2(size) - 0.5, glm::dvec2(0), glm::dvec2(size - 1));
  const glm::ivec2 low = place;
  const glm::ivec2 high = glm::min(low + 1, size - 1);
  const auto along_row = [&](int y) {
    const glm::vec2* row = &vectors[std::size_t(y) * size.x];
    return glm::mix(glm::dvec2(row[low.x]), glm::dvec2(row[high.x]), place.x - low.x);
  };
  return glm::mix(along_row(low.y), along_row(high.y), place.y - low.y);
}

std::vector<Polyline> place_arrows(const PlaneFlow& flow, double spacing) {
  std::vector<glm::dvec2> points = lattice(flow.picture, spacing);
  std::erase_if(points, [&](glm::dvec2 point) { return !std::isnormal(glm::length(flow.at(point))); });
  if (points.empty()) return {};
  std::vector<double> lengths(points.size());
  std::ranges::transform(points, lengths.begin(), [&](glm::dvec2 point) { return glm::length(flow.at(point)); });
  const auto usual = lengths.begin() + std::ssize(lengths) * 98 / 100;
  std::ranges::nth_element(lengths, usual);

  std::vector<Polyline> shafts;
  for (const glm::dvec2& point : points) {
    const glm::dvec2 vector = flow.at(point);
    const glm::dvec2 half = vector * (0.45 * spacing / std::max(glm::length(vector), *usual));
    if (glm::length(half) > spacing / 100) shafts.push_back({point - half, point + half});
  }
  return shafts;
}

std::vector<Polyline> trace_streamlines(const PlaneFlow& flow, double spacing) {
  // Seeds go outwards from the middle, so that the pattern changes least where the user looks.
  std::vector<glm::dvec2> seeds = lattice(flow.picture, spacing / 2);
  std::ranges::stable_sort(seeds, {}, [&](glm::dvec2 seed) { return glm::distance(seed, flow.picture / 2.0); });
  StreamlineTracer tracer(flow, spacing);
  std::vector<Polyline> lines;
  for (const glm::dvec2& seed : seeds) {
    if (Polyline line = tracer.trace(seed); !line.empty()) lines.push_back(std::move(line));
  }
  return lines;
}

Polyline arrowhead(glm::dvec2 from, glm::dvec2 to, double length) {
  const glm::dvec2 back = glm::normalize(from - to) * length;
  const glm::dvec2 aside = glm::dvec2(-back.y, back.x) * 0.5;
  return {to + back + aside, to, to + back - aside};
}

}  // namespace voxloupe
