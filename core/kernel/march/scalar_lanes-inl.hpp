// Lanes of plain numbers, all but `any`. README.md here lists what lanes must provide.

using Float = float;
using Int = int;
using Mask = bool;
using Vec4 = glm::vec4;
using Whole = WholeNumber;
using std::abs;
using std::ceil;
using std::floor;

template <class T>
VL_LANES T select(bool mask, T yes, T no) {
  return mask ? yes : no;
}

VL_LANES float to_float(int value) { return float(value); }
VL_LANES int load_word(const std::uint32_t* words, unsigned index) { return int(words[index]); }

// These two need not be exact, nor take subnormal numbers, and are then one instruction on a GPU.
VL_LANES float inverse(float value) {
#ifdef __CUDA_ARCH__
  asm("rcp.approx.ftz.f32 %0, %0;" : "+f"(value));
  return value;
#else
  return 1 / value;
#endif
}

VL_LANES float inverse_root(float value) {
#ifdef __CUDA_ARCH__
  asm("rsqrt.approx.ftz.f32 %0, %0;" : "+f"(value));
  return value;
#else
  return 1 / std::sqrt(value);
#endif
}

// Nor need these, and the angles lie within a turn of 0.
#ifdef __CUDA_ARCH__
VL_LANES float log_of(float value) { return __logf(value); }
VL_LANES float exp_of(float value) { return __expf(value); }
VL_LANES float sin_of(float angle) { return __sinf(angle); }
VL_LANES float cos_of(float angle) { return __cosf(angle); }
VL_LANES float as_float(int bits) { return __int_as_float(bits); }
#else
VL_LANES float log_of(float value) { return std::log(value); }
VL_LANES float exp_of(float value) { return std::exp(value); }
VL_LANES float sin_of(float angle) { return std::sin(angle); }
VL_LANES float cos_of(float angle) { return std::cos(angle); }
VL_LANES float as_float(int bits) { return glm::intBitsToFloat(bits); }
#endif

VL_LANES int wrapping_product(int a, int b) { return int(unsigned(a) * unsigned(b)); }

template <class Function, class... Arguments>
VL_LANES glm::vec4 per_lane(bool mask, Function function, Arguments... arguments) {
  return mask ? function(arguments...) : glm::vec4(0);
}
