// Random numbers, and the directions that paths draw with them.

/// Its bits are unrelated to the argument's.
VL_LANES Int scrambled(Int bits) {
  bits = wrapping_product(bits ^ ((bits >> 16) & 0xffff), 0x7feb352d);
  bits = wrapping_product(bits ^ ((bits >> 15) & 0x1ffff), int(0x846ca68bU));
  return bits ^ ((bits >> 16) & 0xffff);
}

/// From 0 up to 1, out of the highest bits.
VL_LANES Float fraction_of(Int bits) { return as_float(((bits >> 9) & 0x7fffff) | 0x3f800000) - 1.0F; }

/// The numbers of one path. They depend on the seed, the pixel and the sample alone.
struct PathRandom {
  Int pixel;  // a hash
  Int sample;
  Int state;  // odd

  /// A multiplicative congruential generator. Only the lanes that `draw` move on, so that none depends on another.
  VL_LANES Float next(Mask draw) {
    state = select(draw, wrapping_product(state, int(0x93d765ddU)), state);
    return fraction_of(state);
  }

  /// A pixel's samples spread evenly over each `dimension` below 8, and over each even one with the next: they are
  /// Kronecker sequences, which each pixel begins at a random place.
  VL_LANES Float even(int dimension) const {
    constexpr std::uint32_t kStrides[] = {0xc13fa9a9U, 0x91e10da5U, 0x6a09e667U, 0xbb67ae85U,
                                          0x3c6ef373U, 0xa54ff53bU, 0x9e3779b9U, 0x510e527fU};
    const Float sum = fraction_of(scrambled(pixel ^ Int(dimension))) +
                      fraction_of(wrapping_product(sample, int(kStrides[dimension])));
    return sum - floor(sum);
  }
};

/// The direction at an angle to an axis of length 1, and some share of a turn around it. The frame is that of Duff and
/// others, "Building an Orthonormal Basis, Revisited", 2017.
VL_LANES Vec3 around(const Vec3& axis, Float cosine, Float turn) {
  const Float sine = root_of(1.0F - cosine * cosine);
  const Float angle = (turn - 0.5F) * 6.2831853F;
  const Float sign = select(axis.z < 0.0F, Float(-1.0F), Float(1.0F));
  const Float a = -inverse(sign + axis.z);
  const Float b = axis.x * axis.y * a;
  const Vec3 first{1.0F + sign * axis.x * axis.x * a, sign * b, -sign * axis.x};
  const Vec3 second{b, sign + axis.y * axis.y * a, -axis.y};
  return normalized(first * (sine * cos_of(angle)) + second * (sine * sin_of(angle)) + axis * cosine);
}
