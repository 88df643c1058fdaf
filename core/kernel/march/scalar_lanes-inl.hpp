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

template <class Function, class... Arguments>
VL_LANES glm::vec4 per_lane(bool mask, Function function, Arguments... arguments) {
  return mask ? function(arguments...) : glm::vec4(0);
}
