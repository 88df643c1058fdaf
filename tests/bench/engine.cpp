// The kernels on generated volumes, each beside a peer in the same run: the plain march for 3D pictures, and a copy
// within the back end's memory for operations. docs/contributing/raymarching.md says how to run it.

#include <benchmark/benchmark.h>
#include <tbb/parallel_for.h>

#include <cmath>
#include <functional>
#include <map>

#include "core/engine/operations.hpp"
#include "core/engine/render.hpp"
#include "core/engine/slice.hpp"
#include "core/kernel/numbers.hpp"
#include "core/kernel/random.hpp"
#include "core/scene/color.hpp"
#include "core/volume/memory_source.hpp"

namespace voxloupe {
namespace {

const glm::ivec2 kFullHd(1920, 1080);

/// A ball of smooth sponge, from 0 to 1: its walls are the high values. Each phase gives another sponge.
class Sponge {
 public:
  Sponge(int edge, float phase) : axis_(edge) {
    for (int i = 0; i < edge; ++i) {
      const float p = (float(i) + 0.5F) / float(edge) * 2 - 1;
      axis_[i] = {p * p, std::sin(14 * p + phase), std::cos(14 * p + phase)};
    }
  }

  float at(glm::ivec3 voxel) const {
    const glm::vec3 x = axis_[voxel.x];
    const glm::vec3 y = axis_[voxel.y];
    const glm::vec3 z = axis_[voxel.z];
    const float gyroid = x.y * y.z + y.y * z.z + z.y * x.z;
    return glm::smoothstep(0.9F, 0.75F, x.x + y.x + z.x) / (1 + 6 * gyroid * gyroid);
  }

 private:
  std::vector<glm::vec3> axis_;  // a coordinate's square, sine and cosine
};

template <class T, class Value>
Volume generate(const VoxelLayout& layout, Value value) {
  const auto memory = std::make_shared<MemorySource>(layout);
  const glm::ivec3 dims = layout.dims;
  tbb::parallel_for(0, dims.z, [&](int z) {
    T* out = reinterpret_cast<T*>(memory->data()) + voxel_count({dims.x, dims.y, z}) * layout.channels;
    for (int y = 0; y < dims.y; ++y) {
      for (int x = 0; x < dims.x; ++x) {
        for (int c = 0; c < layout.channels; ++c) *out++ = T(value(glm::ivec3(x, y, z), c));
      }
    }
  });
  return {.name = "sponge", .layout = layout, .source = memory};
}

enum class Data { Smooth, Floats, Noisy, Labels, Overlay, Channels };

Volume generate(Data data, int edge) {
  const glm::ivec3 dims(data == Data::Overlay ? edge / 2 : edge);
  const std::array sponges{Sponge(dims.x, data == Data::Overlay ? 1 : 0), Sponge(dims.x, 1), Sponge(dims.x, 2)};
  if (data == Data::Floats)
    return generate<float>({dims, ScalarType::F32, 1}, [&](glm::ivec3 v, int) { return sponges[0].at(v); });
  if (data == Data::Labels) {
    return generate<std::uint8_t>({dims, ScalarType::U8, 1}, [&](glm::ivec3 v, int) {
      return sponges[0].at(v) > 0.8F ? 1 + linear_index(v * 6 / edge, glm::ivec3(6)) : 0;
    });
  }
  Volume volume =
      generate<std::uint16_t>({dims, ScalarType::U16, data == Data::Channels ? 3 : 1}, [&](glm::ivec3 v, int c) {
        const float grain = data == Data::Noisy ? 0.1F * (unit_fraction(scramble(linear_index(v, dims))) - 0.5F) : 0;
        return 65535 * saturate_unit(sponges[c].at(v) + grain);
      });
  if (data == Data::Overlay) volume.geometry.world_from_voxel = glm::dmat3(2);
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
  Benchmarks()
      : engine_(choose_backend({}).backend),
        on_gpu_(engine_.backend().kind() == BackendChoice::Cuda),
        edge_(on_gpu_ ? 848 : 320) {  // 1.2 GB, and 66 MB
    benchmark::AddCustomContext("back end", engine_.backend().device());
    for (const auto& [name, change] : scenes()) {
      for (const bool translucent : {false, true}) {
        const std::string scene = fmt::format("{}/{}", name, translucent ? "translucent" : "surfaces");
        add_frames(scene, translucent, change, Marching::Quick);
        add_frames(scene + "/plain_march", translucent, change, Marching::Plain);
      }
    }
    for (const auto& [name, change] : variations()) {
      add_frames(name + "/surfaces", false, change, Marching::Quick);
      add_frames(name + "/translucent", true, change, Marching::Quick);
    }
    add_slices(edge_);
    add_operations(on_gpu_ ? 512 : 256);
  }

 private:
  /// Makes a scene from the simple one: one shaded layer under a smooth ramp and the linear filter.
  using Change = std::function<void(RenderRequest&, int turn)>;
  using Changes = std::vector<std::pair<std::string, Change>>;

  Changes scenes() {
    const auto filter = [](Filter chosen) { return [=](RenderRequest& r, int) { r.scene.sampler.filter = chosen; }; };
    return {
        {"simple", [](RenderRequest&, int) {}},
        {"unshaded",
         [](RenderRequest& r, int) {
           r.style.light = {1, 0, 0};
         }},
        {"mip", [](RenderRequest& r, int) { r.style.mode = RenderMode::Mip; }},
        {"iso", [](RenderRequest& r, int) { r.style.mode = RenderMode::Iso; }},
        {"close", [](RenderRequest& r, int) { r.camera.distance = 0.55; }},
        {"threshold", [](RenderRequest& r, int) { points(r)[1].value = points(r)[0].value; }},
        {"wrap",
         [](RenderRequest& r, int) {
           r.scene.sampler = {.address = {Address::Wrap, Address::Wrap, Address::Wrap}, .space = Space::World};
         }},
        {"point", filter(Filter::Point)},
        {"exact", filter(Filter::Exact)},
        {"cubic", filter(Filter::Cubic)},
        {"labels", [this](RenderRequest& r, int) { add_labels(r); }},
        {"fusion", [this](RenderRequest& r, int) { add_overlay(r, RenderMode::Dvr); }},
        {"surface_inside", [this](RenderRequest& r, int) { add_overlay(r, RenderMode::Iso); }},
        {"mip_inside", [this](RenderRequest& r, int) { add_overlay(r, RenderMode::Mip); }},
        {"noisy", [this](RenderRequest& r, int) { r.scene.layers[0].volume = volume(Data::Noisy, edge_); }},
        {"color", [this](RenderRequest& r, int) { r.scene.layers[0].volume = volume(Data::Channels, edge_); }},
        {"channels", [this](RenderRequest& r, int) { split_channels(r, RenderMode::Dvr); }},
        {"channels_mip", [this](RenderRequest& r, int) { split_channels(r, RenderMode::Mip); }},
    };
  }

  /// These are compared with the scenes above, and not with the plain march.
  Changes variations() {
    const auto edit = [](RenderRequest& r, int turn) { points(r)[0].value += turn % 100; };
    return {
        {"tenth_of_the_voxels",
         [this](RenderRequest& r, int) {
           r.scene.layers = {
               sponge_layer(volume(Data::Smooth, int(edge_ / std::cbrt(10))), points(r)[1].opacity < 0.5F)};
         }},
        {"four_times_the_pixels", [](RenderRequest& r, int) { r.size *= 2; }},
        {"editing_the_curve", edit},
        {"editing_with_labels", [=, this](RenderRequest& r, int turn) { add_labels(r), edit(r, turn); }},
        {"editing_a_channel",
         [=, this](RenderRequest& r, int turn) { split_channels(r, RenderMode::Dvr), edit(r, turn); }},
    };
  }

  static std::vector<TransferPoint>& points(RenderRequest& request) { return request.scene.layers[0].transfer.points; }

  void add_labels(RenderRequest& request) {
    request.scene.layers.push_back(
        {.volume = volume(Data::Labels, edge_), .style = LayerStyle::Labels, .opacity = 0.5F});
  }

  void add_overlay(RenderRequest& request, RenderMode mode) {
    Layer& overlay = request.scene.layers.emplace_back(sponge_layer(volume(Data::Overlay, edge_), false));
    overlay.transfer = {{{0.8 * 65535, rgb(0x0066ff), 0}, {65535, rgb(0x99ffff), 0.2F}}};
    overlay.mode = mode;
  }

  void split_channels(RenderRequest& request, RenderMode mode) {
    request.style.mode = mode;
    request.scene.layers.resize(3, Layer(request.scene.layers[0]));
    for (int c = 0; c < 3; ++c) {
      Layer& layer = request.scene.layers[c];
      layer.volume = volume(Data::Channels, edge_);
      layer.channels = {ChannelMode::Single, c};
      layer.blend = Blend::Add;
      for (TransferPoint& point : layer.transfer.points) point.color = unit_step(c);
    }
  }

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

  const Volume& volume(Data data, int edge) {
    Volume& kept = volumes_[{data, edge}];
    if (!kept.source) kept = generate(data, edge);
    return kept;
  }

  Target target() {
    if (!pixels_) pixels_ = engine_.backend().allocate(voxel_count({2 * kFullHd, 4}));
    return {reinterpret_cast<std::uint32_t*>(pixels_.get()), true};
  }

  void add_frames(const std::string& name, bool translucent, const Change& change, Marching marching) {
    add(name, [=, this](int turn) {
      RenderRequest request{{{sponge_layer(volume(Data::Smooth, edge_), translucent)}},
                            {5.0 + 10 * turn, 20, 1.2},
                            {.light = {0.3F, 0.7F, 0}, .marching = marching},
                            {},
                            on_gpu_ ? kFullHd : kFullHd / 4};
      change(request, turn);
      render(engine_, request, target());
    });
  }

  void add_slices(int edge) {
    for (const Filter filter : {Filter::Linear, Filter::Exact}) {
      add(fmt::format("oblique_slice/{}", name_of(filter)), [=, this](int turn) {
        const double pixel = edge / 2400.0;  // every pixel is inside the volume
        const SlicePlane plane{glm::dvec3(edge / 2.0 + turn % 8), glm::dvec3(0.8, 0.48, 0.36) * pixel,
                               glm::dvec3(-0.6, 0.64, 0.48) * pixel};
        draw_slice(engine_, {{{sponge_layer(volume(Data::Smooth, edge), false)}, {filter}}, plane, {}, kFullHd},
                   target());
      });
    }
  }

  void add_operations(int edge) {
    add(fmt::format("gauss_2/{}_cubed", edge),
        [=, this](int) { apply_operation(engine_, {volume(Data::Floats, edge)}, {}, Gaussian{2}); });
    const std::size_t bytes = voxel_count(glm::ivec3(edge)) * sizeof(float);
    add(fmt::format("copy/{}_cubed", edge), [=, this](int turn) {
      if (turn == 0) copied_ = engine_.backend().allocate(2 * bytes);
      engine_.backend().copy(copied_.get() + turn % 2 * bytes, copied_.get() + (turn + 1) % 2 * bytes, bytes);
    });
  }

  Engine engine_;
  bool on_gpu_;
  int edge_;
  std::map<std::pair<Data, int>, Volume> volumes_;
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
