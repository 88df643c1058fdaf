#include "core/backend/cuda/array_texture.hpp"

#include <tbb/parallel_for.h>

#include "core/kernel/texture_view.hpp"
#include "core/volume/tiling.hpp"

namespace voxloupe {
namespace {

// Below this, pinning memory for the upload costs more than it saves.
constexpr std::size_t kLargeUpload = std::size_t{64} << 20;
constexpr int kUploadThreads = 8;

cudaChannelFormatDesc channel_format(const VoxelLayout& layout) {
  const int bits = 8 * int(size_of(layout.type));
  cudaChannelFormatKind kind =
      is_signed_integer(layout.type) ? cudaChannelFormatKindSigned : cudaChannelFormatKindUnsigned;
  if (!is_integer(layout.type)) kind = cudaChannelFormatKindFloat;
  return {bits, layout.channels > 1 ? bits : 0, layout.channels > 2 ? bits : 0, layout.channels > 3 ? bits : 0, kind};
}

cudaTextureAddressMode cuda_address(Address mode) {
  if (mode == Address::Wrap) return cudaAddressModeWrap;
  if (mode == Address::Mirror) return cudaAddressModeMirror;
  return mode == Address::Border ? cudaAddressModeBorder : cudaAddressModeClamp;
}

cudaExtent cuda_extent(glm::ivec3 size) { return {std::size_t(size.x), std::size_t(size.y), std::size_t(size.z)}; }

}  // namespace

// Destructors cannot report, and an error that they meet is sticky: the next checked call tells of it.
struct ArrayTexture::Array {
  std::shared_ptr<CudaContext> context;
  cudaResourceDesc resource{};
  cudaSurfaceObject_t surface = 0;
  std::size_t bytes = 0;

  ~Array() {
    use_gpu(context->device());
    if (surface != 0) cudaDestroySurfaceObject(surface);
    if (resource.res.array.array != nullptr) cudaFreeArray(resource.res.array.array);
    context->release(bytes);
  }
};

struct ArrayTexture::Objects {
  std::shared_ptr<Array> array;
  cudaTextureObject_t linear = 0;
  cudaTextureObject_t point = 0;
  cudaTextureObject_t nearest = 0;
  cudaTextureObject_t texels = 0;

  ~Objects() {
    use_gpu(array->context->device());
    for (const cudaTextureObject_t object : {linear, point, nearest, texels}) {
      if (object != 0) cudaDestroyTextureObject(object);
    }
  }
};

ArrayTexture::ArrayTexture(std::shared_ptr<CudaContext> context, const VoxelLayout& layout, bool writable)
    : Texture(layout), array_(std::make_shared<Array>()) {
  array_->context = std::move(context);
  array_->resource.resType = cudaResourceTypeArray;
  const cudaChannelFormatDesc format = channel_format(layout);
  array_->context->claim(layout.frame_bytes(), [&] {
    return cudaMalloc3DArray(&array_->resource.res.array.array, &format, cuda_extent(layout.dims),
                             writable ? cudaArraySurfaceLoadStore : cudaArrayDefault);
  });
  array_->bytes = layout.frame_bytes();
  if (writable) check_cuda(cudaCreateSurfaceObject(&array_->surface, &array_->resource), "create a surface object");
}

void ArrayTexture::copy(const Box& box, Pitched<std::byte> memory, bool into_array, cudaStream_t stream) const {
  // CUDA takes the distance between slices in whole rows, so any other goes slice by slice.
  const bool whole_rows = memory.slice_pitch % memory.row_pitch == 0;
  const glm::ivec3 size = box.size();
  const int depth = whole_rows ? size.z : 1;
  for (int z = 0; z < size.z; z += depth) {
    const cudaPitchedPtr pointer{memory.data + z * memory.slice_pitch, memory.row_pitch,
                                 size.x * layout().voxel_bytes(), memory.slice_pitch / memory.row_pitch};
    const cudaPos corner{std::size_t(box.begin.x), std::size_t(box.begin.y), std::size_t(box.begin.z) + z};
    cudaMemcpy3DParms copy{};
    (into_array ? copy.srcPtr : copy.dstPtr) = pointer;
    (into_array ? copy.dstArray : copy.srcArray) = array_->resource.res.array.array;
    (into_array ? copy.dstPos : copy.srcPos) = corner;
    copy.extent = cuda_extent({size.x, size.y, depth});
    copy.kind = cudaMemcpyDefault;
    check_cuda(cudaMemcpy3DAsync(&copy, stream), "copy voxels");
  }
  check_cuda(cudaStreamSynchronize(stream), "copy voxels");
}

void ArrayTexture::write(const Box& box, Pitched<const std::byte> from) {
  copy(box, {const_cast<std::byte*>(from.data), from.row_pitch, from.slice_pitch}, true, array_->context->stream());
}

void ArrayTexture::read(const Box& box, Pitched<std::byte> to) const {
  copy(box, to, false, array_->context->stream());
}

void ArrayTexture::write_aside(const Box& box, const std::byte* voxels) {
  const std::size_t voxel = layout().voxel_bytes();
  const std::size_t bytes = voxel_count(box.size()) * voxel;
  const int gpu = array_->context->device();
  std::pair<Buffer, std::size_t> staging;
  if (!idle_staging_.try_pop(staging) || staging.second < bytes) staging = {staging_memory(gpu, bytes, true), bytes};
  std::memcpy(staging.first.get(), voxels, bytes);
  copy(box, packed(staging.first.get(), box.size(), voxel), true, thread_stream(gpu));
  idle_staging_.push(std::move(staging));
}

// Several threads each read a piece into pinned memory and send it on a stream of their own, so that frames go on.
void ArrayTexture::fill(const VoxelSource& source, int frame) {
  const glm::ivec3 dims = layout().dims;
  const std::size_t voxel = layout().voxel_bytes();
  const int gpu = array_->context->device();
  const bool large = layout().frame_bytes() >= kLargeUpload;
  if (const std::byte* voxels = source.resident(frame); voxels != nullptr && !large) {
    copy(layout().box(), packed(const_cast<std::byte*>(voxels), dims, voxel), true, thread_stream(gpu));
    return;
  }
  const Pieces pieces = shared_pieces(layout());
  std::atomic<std::size_t> next = 0;
  tbb::parallel_for(0, kUploadThreads, [&](int /*thread*/) {
    if (next >= pieces.count()) return;
    const Buffer staged = staging_memory(gpu, pieces.bytes(pieces.box(0)), large);
    for (std::size_t piece = next++; piece < pieces.count(); piece = next++) {
      const Box box = pieces.box(piece);
      source.read(box, frame, staged.get());
      copy(box, packed(staged.get(), box.size(), voxel), true, thread_stream(gpu));
    }
  });
}

std::shared_ptr<const void> ArrayTexture::bind(TextureView& view) const {
  const auto objects = objects_.get({view.address, view.normalized, view.border}, [&] {
    auto made = std::make_shared<Objects>();
    made->array = array_;
    use_gpu(array_->context->device());
    const auto create = [&](cudaTextureObject_t& object, const cudaTextureDesc& settings) {
      check_cuda(cudaCreateTextureObject(&object, &array_->resource, &settings, nullptr), "create a texture object");
    };
    cudaTextureDesc settings{};
    std::ranges::fill(settings.addressMode, cudaAddressModeClamp);
    create(made->texels, settings);
    std::ranges::transform(view.address, settings.addressMode, cuda_address);
    settings.normalizedCoords = view.normalized ? 1 : 0;
    create(made->point, settings);
    settings.readMode = is_integer(view.type) ? cudaReadModeNormalizedFloat : cudaReadModeElementType;
    std::ranges::fill(settings.borderColor, view.border / full_scale(view.type));
    create(made->nearest, settings);
    settings.filterMode = cudaFilterModeLinear;
    create(made->linear, settings);
    return made;
  });
  view.linear = objects->linear;
  view.point = objects->point;
  view.nearest = objects->nearest;
  view.texels = objects->texels;
  view.surface = array_->surface;
  return objects;
}

}  // namespace voxloupe
