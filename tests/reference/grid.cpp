#include "tests/reference/grid.hpp"

#include <cmath>

namespace voxloupe::reference {
namespace {

double cubic_basis(double x) {
  x = std::abs(x);
  return x < 1 ? 2.0 / 3 - x * x + x * x * x / 2 : std::pow(std::max(2 - x, 0.0), 3) / 6;
}

/// The sum of the texels within `reach` of `p`, each weighted by `basis` of its distance along each axis.
template <class Basis>
double weighted_sum(const Grid& grid, glm::dvec3 p, int reach, Basis basis) {
  const glm::ivec3 lower = glm::floor(p - 0.5);
  double sum = 0;
  for (int z = lower.z + 1 - reach; z <= lower.z + reach; ++z) {
    for (int y = lower.y + 1 - reach; y <= lower.y + reach; ++y) {
      for (int x = lower.x + 1 - reach; x <= lower.x + reach; ++x) {
        const double weight = basis(x + 0.5 - p.x) * basis(y + 0.5 - p.y) * basis(z + 0.5 - p.z);
        if (weight > 0) sum += weight * grid.at({x, y, z});
      }
    }
  }
  return sum;
}

}  // namespace

Grid::Grid(glm::ivec3 size, const std::function<double(glm::ivec3)>& value) : dims(size) {
  for (int z = 0; z < dims.z; ++z) {
    for (int y = 0; y < dims.y; ++y) {
      for (int x = 0; x < dims.x; ++x) values.push_back(value({x, y, z}));
    }
  }
}

Grid::Grid(const Volume& volume, int channel) : dims(volume.layout.dims) {
  with_type(volume.layout.type, [&](auto zero) {
    std::vector<decltype(zero)> stored(voxel_count(dims) * volume.layout.channels);
    volume.source->read(volume.layout.box(), 0, reinterpret_cast<std::byte*>(stored.data()));
    for (std::size_t i = channel; i < stored.size(); i += volume.layout.channels) {
      values.push_back(volume.scale.real(double(stored[i])));
    }
  });
}

double Grid::at(glm::ivec3 index) const {
  for (int axis = 0; axis < 3; ++axis) {
    int& i = index[axis];
    const int size = dims[axis];
    while (i < 0 || i >= size) {
      if (address[axis] == Address::Border) return border;
      if (address[axis] == Address::Wrap) {
        i += i < 0 ? size : -size;
      } else if (address[axis] == Address::Mirror) {
        i = i < 0 ? -1 - i : 2 * size - 1 - i;
      } else {
        i = i < 0 ? 0 : size - 1;
      }
    }
  }
  return values[(std::size_t(index.z) * dims.y + index.y) * dims.x + index.x];
}

double Grid::nearest(glm::dvec3 p) const { return at(glm::floor(p)); }

double Grid::trilinear(glm::dvec3 p) const {
  return weighted_sum(*this, p, 1, [](double x) { return 1 - std::abs(x); });
}

// Jacobi's iteration on (c[i-1] + 4 c[i] + c[i+1]) / 6 = v[i] halves the error each time.
Grid Grid::spline_coefficients() const {
  Grid solved = *this;
  for (int axis = 0; axis < 3; ++axis) {
    glm::ivec3 step(0);
    step[axis] = 1;
    const Grid wanted = solved;
    for (int i = 0; i < 40; ++i) {
      solved.values = Grid(dims, [&](glm::ivec3 v) {
                        return (6 * wanted.at(v) - solved.at(v - step) - solved.at(v + step)) / 4;
                      }).values;
    }
  }
  return solved;
}

double Grid::spline(glm::dvec3 p) const { return weighted_sum(*this, p, 2, cubic_basis); }

}  // namespace voxloupe::reference
