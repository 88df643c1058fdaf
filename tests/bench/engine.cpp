// The kernels on generated volumes, each beside a peer in the same run: the plain march for 3D pictures, and a copy
// within the back end's memory for operations. docs/performance.md says how to run it and read it.

#include <benchmark/benchmark.h>
#include <tbb/parallel_for.h>

#include <cmath>
#include <map>

#include "core/engine/operations.hpp"
#include "core/engine/render.hpp"
#include "core/engine/slice.hpp"
#include "core/scene/color.hpp"
#include "core/volume/memory_source.hpp"

namespace voxloupe {
namespace {

const glm::ivec2 kFullHd(1920, 1080);

/// A ball of smooth sponge, from 0 to 1: its walls are the high values.
template <class T>
Volume sponge(int edge, ScalarType type, float full_scale) {
  Volume volume{.name = "sponge", .layout = {glm::ivec3(edge), type, 1}};
  const auto memory = std::make_shared<MemorySource>(volume.layout);
  std::vector<glm::vec3> axis(edge);  // a coordinate's square, sine and cosine
  for (int i = 0; i < edge; ++i) {
    const float p = (float(i) + 0.5F) / float(edge) * 2 - 1;
    axis[i] = {p * p, std::sin(14 * p), std::cos(14 * p)};
  }
  tbb::parallel_for(0, edge, [&](int k) {
    T* out = reinterpret_cast<T*>(memory->data()) + voxel_count({edge, edge, k});
    const glm::vec3 z = axis[k];
    for (const glm::vec3 y : axis) {
      for (const glm::vec3 x : axis) {
        const float gyroid = x.y * y.z + y.y * z.z + z.y * x.z;
        *out++ = T(full_scale * glm::smoothstep(0.9F, 0.75F, x.x + y.x + z.x) / (1 + 6 * gyroid * gyroid));
      }
    }
  });
  volume.source = memory;
  return volume;
}

Layer sponge_layer(const Volume& volume, bool translucent) {
  const double low = translucent ? 0.05 : 0.6;
  const float peak = translucent ? 4.0F / float(volume.layout.dims.x) : 0.8F;
  return {.volume = volume,
          .window = {0, 65535},
          .transfer = {{{low * 65535, rgb(0xcc4d33), 0}, {0.9 * 65535, rgb(0xffffe6), peak}}},
          .level = 0.7 * 65535};
}

class Benchmarks {
 public:
  Benchmarks() : engine_(choose_backend({}).backend), on_gpu_(engine_.backend().kind() == BackendChoice::Cuda) {
    benchmark::AddCustomContext("back end", engine_.backend().device());
    const int edge = on_gpu_ ? 848 : 320;  // 1.2 GB, and 66 MB
    const Light lit{0.3F, 0.7F, 0};
    for (const Marching marching : {Marching::Quick, Marching::Plain}) {
      const std::string suffix = marching == Marching::Plain ? "/plain_march" : "";
      add_frames("dvr_surfaces" + suffix, edge, kFullHd, false, {.light = lit, .marching = marching});
      add_frames("dvr_translucent" + suffix, edge, kFullHd, true, {.light = lit, .marching = marching});
      add_frames("dvr_unshaded" + suffix, edge, kFullHd, true, {.light = {1, 0, 0}, .marching = marching});
      add_frames("mip" + suffix, edge, kFullHd, false, {.mode = RenderMode::Mip, .marching = marching});
      add_frames("iso" + suffix, edge, kFullHd, false, {.mode = RenderMode::Iso, .light = lit, .marching = marching});
    }
    for (const bool translucent : {false, true}) {
      const std::string name = translucent ? "dvr_translucent" : "dvr_surfaces";
      add_frames(name + "/tenth_of_the_voxels", int(edge / std::cbrt(10)), kFullHd, translucent, {.light = lit});
      add_frames(name + "/four_times_the_pixels", edge, 2 * kFullHd, translucent, {.light = lit});
    }
    add_frames("dvr_surfaces/editing_the_curve", edge, kFullHd, false, {.light = lit}, true);
    add_slices(edge);
    add_operations(on_gpu_ ? 512 : 256);
  }

 private:
  /// Times `work(i)`, waited for, once `work` has run once.
  template <class Work>
  void add(const std::string& name, Work work) {
    const auto timed = [this, work](benchmark::State& state) {
      int turn = 0;
      work(turn++);
      engine_.backend().finish();
      while (state.KeepRunning()) {
        work(turn++);
        engine_.backend().finish();
      }
    };
    benchmark::RegisterBenchmark(name.c_str(), timed)->UseRealTime()->Unit(benchmark::kMillisecond);
  }

  const Volume& volume(int edge, bool floats = false) {
    Volume& kept = volumes_[{edge, floats}];
    if (!kept.source)
      kept = floats ? sponge<float>(edge, ScalarType::F32, 1) : sponge<std::uint16_t>(edge, ScalarType::U16, 65535);
    return kept;
  }

  Target target() {
    if (!pixels_) pixels_ = engine_.backend().allocate(voxel_count({2 * kFullHd, 4}));
    return {reinterpret_cast<std::uint32_t*>(pixels_.get()), true};
  }

  void add_frames(const std::string& name, int edge, glm::ivec2 size, bool translucent, const RenderStyle& style,
                  bool editing = false) {
    add(name, [=, this](int turn) {
      Layer layer = sponge_layer(volume(edge), translucent);
      if (editing) layer.transfer.points[0].value += turn % 100;
      render(engine_, {{{layer}}, {5.0 + 10 * turn, 20, 1.2}, style, {}, size}, target());
    });
  }

  void add_slices(int edge) {
    for (const Filter filter : {Filter::Linear, Filter::Exact}) {
      add(fmt::format("oblique_slice/{}", name_of(filter)), [=, this](int turn) {
        const double pixel = edge / 2400.0;  // every pixel is inside the volume
        const SlicePlane plane{glm::dvec3(edge / 2.0 + turn % 8), glm::dvec3(0.8, 0.48, 0.36) * pixel,
                               glm::dvec3(-0.6, 0.64, 0.48) * pixel};
        draw_slice(engine_, {{{sponge_layer(volume(edge), false)}, {filter}}, plane, {}, kFullHd}, target());
      });
    }
  }

  void add_operations(int edge) {
    add(fmt::format("gauss_2/{}_cubed", edge),
        [=, this](int) { apply_operation(engine_, {volume(edge, true)}, {}, Gaussian{2}); });
    const std::size_t bytes = voxel_count(glm::ivec3(edge)) * sizeof(float);
    add(fmt::format("copy/{}_cubed", edge), [=, this](int turn) {
      if (turn == 0) copied_ = engine_.backend().allocate(2 * bytes);
      engine_.backend().copy(copied_.get() + turn % 2 * bytes, copied_.get() + (turn + 1) % 2 * bytes, bytes);
    });
  }

  Engine engine_;
  bool on_gpu_;
  std::map<std::pair<int, bool>, Volume> volumes_;
  Buffer pixels_;
  Buffer copied_;
};

}  // namespace
}  // namespace voxloupe

int main(int argc, char** argv) {
  benchmark::Initialize(&argc, argv);
  const voxloupe::Benchmarks benchmarks;
  benchmark::RunSpecifiedBenchmarks();
}
