#include "viewer/live/gpu_voxels.hpp"

#include "core/engine/texels.hpp"

#if VOXLOUPE_HAS_CUDA
#include "core/backend/cuda/context.hpp"
#include "core/volume/rows.hpp"
#include "viewer/live/texel_kernel.hpp"
#endif

namespace voxloupe {

#if VOXLOUPE_HAS_CUDA
namespace {

/// Is drawn from its texture, and read from the voxels that the texels were made of.
class ConvertedSource final : public TextureSource {
 public:
  ConvertedSource(const Backend& owner, std::shared_ptr<Texture> texture, const VoxelLayout& layout, Buffer original)
      : TextureSource(owner, std::move(texture), layout.channels),
        gpu_(owner.gpu()->number),
        layout_(layout),
        original_(std::move(original)) {}

  void read(const Box& box, int /*frame*/, std::byte* out) const override {
    const std::size_t voxel = layout_.voxel_bytes();
    const glm::u64vec3 dims(layout_.dims), begin(box.begin), size(box.size());
    cudaMemcpy3DParms copy{};
    copy.srcPtr = {original_.get(), dims.x * voxel, dims.x * voxel, dims.y};
    copy.srcPos = {begin.x * voxel, begin.y, begin.z};
    copy.dstPtr = {out, size.x * voxel, size.x * voxel, size.y};
    copy.extent = {size.x * voxel, size.y, size.z};
    copy.kind = cudaMemcpyDefault;
    cudaStream_t stream = thread_stream(gpu_);
    check_cuda(cudaMemcpy3DAsync(&copy, stream), "copy voxels");
    check_cuda(cudaStreamSynchronize(stream), "copy voxels");
  }

 private:
  int gpu_;
  VoxelLayout layout_;
  Buffer original_;
};

}  // namespace
#endif

bool GpuVoxels::suits(const Backend& backend, const Volume& volume) {
  const VoxelLayout& layout = volume.layout;
  const bool wide_integers = is_integer(layout.type) && size_of(layout.type) > 2;
  return backend.kind() == BackendChoice::Cuda && volume.frames == 1 && layout.channels <= 4 && !wide_integers;
}

std::size_t GpuVoxels::bytes_for(const VoxelLayout& layout) {
  const VoxelLayout texels = texture_layout(layout);
  return texels.frame_bytes() + (texels == layout ? 0 : layout.frame_bytes());
}

GpuVoxels::GpuVoxels(Backend& backend, const VoxelLayout& layout) : layout_(layout) {
  const VoxelLayout texels = texture_layout(layout);
  if (!backend.can_spare(bytes_for(layout))) throw OutOfMemory("the GPU has no room");
  texture_ = backend.create_texture(texels);
  if (texels != layout) original_ = backend.allocate(layout.frame_bytes());
}

std::shared_ptr<const VoxelSource> GpuVoxels::fill(Backend& backend, const SharedBuffer& buffer) {
  const VoxelLayout& texels = texture_->layout();
  const auto write = [&](const std::byte* from) {
    texture_->write(texels.box(), packed(from, texels.dims, texels.voxel_bytes()));
  };
#if VOXLOUPE_HAS_CUDA
  if (original_) {
    backend.copy(original_.get(), buffer.data(), layout_.frame_bytes());
    const Buffer converted = backend.allocate(texels.frame_bytes());
    const TexelConversion conversion{original_.get(),       converted.get(),  voxel_count(texels.dims),
                                     size_of(layout_.type), layout_.channels, texels.channels};
    check_cuda(launch_conversion(conversion, static_cast<cudaStream_t>(backend.stream())), "launch a kernel");
    write(converted.get());
    return std::make_shared<ConvertedSource>(backend, texture_, layout_, original_);
  }
#endif
  write(buffer.data());
  return std::make_shared<TextureSource>(backend, texture_, layout_.channels);
}

}  // namespace voxloupe
