// Points, directions and colours, with one in each lane.

struct Vec3 {
  Float x, y, z;

  VL_LANES Float operator[](int axis) const { return axis == 0 ? x : (axis == 1 ? y : z); }
};

VL_LANES Vec3 broadcast(glm::vec3 v) { return {v.x, v.y, v.z}; }
VL_LANES Vec3 splat(Float value) { return {value, value, value}; }
VL_LANES Vec3 xyz(const Vec4& v) { return {v.x, v.y, v.z}; }

VL_LANES Vec3 operator+(const Vec3& a, const Vec3& b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
VL_LANES Vec3 operator-(const Vec3& a, const Vec3& b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
VL_LANES Vec3 operator*(const Vec3& a, const Vec3& b) { return {a.x * b.x, a.y * b.y, a.z * b.z}; }
VL_LANES Vec3 operator*(const Vec3& v, Float scale) { return v * splat(scale); }

VL_LANES Float dot(const Vec3& a, const Vec3& b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
VL_LANES Vec3 normalized(const Vec3& v) { return v * inverse_root(dot(v, v)); }

VL_LANES Vec3 operator*(const glm::mat3& matrix, const Vec3& v) {
  return broadcast(matrix[0]) * v.x + broadcast(matrix[1]) * v.y + broadcast(matrix[2]) * v.z;
}

VL_LANES Vec3 transposed_times(const glm::mat3& matrix, const Vec3& v) {
  return {dot(broadcast(matrix[0]), v), dot(broadcast(matrix[1]), v), dot(broadcast(matrix[2]), v)};
}

VL_LANES Vec3 select(Mask mask, const Vec3& yes, const Vec3& no) {
  return {select(mask, yes.x, no.x), select(mask, yes.y, no.y), select(mask, yes.z, no.z)};
}

VL_LANES Float quotient(Float a, Float b) { return a * inverse(b); }
/// It is 0 for a negative number.
VL_LANES Float root_of(Float value) { return greater(0.0F, value) * inverse_root(greater(1e-30F, value)); }
VL_LANES Float mix(Float a, Float b, Float share) { return a + (b - a) * share; }
VL_LANES Float least_of(const Vec3& v) { return lesser(lesser(v.x, v.y), v.z); }
VL_LANES Float greatest_of(const Vec3& v) { return greater(greater(v.x, v.y), v.z); }
VL_LANES Vec3 absolute(const Vec3& v) { return {abs(v.x), abs(v.y), abs(v.z)}; }
VL_LANES Vec3 floor_of(const Vec3& v) { return {floor(v.x), floor(v.y), floor(v.z)}; }

VL_LANES Vec3 saturated(const Vec3& v) { return {saturate_unit(v.x), saturate_unit(v.y), saturate_unit(v.z)}; }

/// Limits each part to 0..most, and makes NaN 0.
VL_LANES Vec3 within(const Vec3& v, glm::vec3 most) {
  return {limited(v.x, most.x), limited(v.y, most.y), limited(v.z, most.z)};
}

/// The channels of pack_color30 where they stand in the word. A sum of these is scaled once.
VL_LANES Vec3 raw_color30(Int color) {
  return {to_float(color & color_mask(0)), to_float(color & color_mask(1)), to_float(color & color_mask(2))};
}

VL_LANES Vec3 color30_scale() { return broadcast(1.0F / glm::vec3(color_mask(0), color_mask(1), color_mask(2))); }
VL_LANES Vec3 unpack_color30(Int color) { return raw_color30(color) * color30_scale(); }

VL_LANES Int pack_color30(const Vec3& color) {
  const Vec3 parts = saturated(color) * 1023.0F + splat(0.5F);
  return Whole(parts.x).integer + (Whole(parts.y).integer << 10) + (Whole(parts.z).integer << 20);
}

/// These two index an array by a loop's counter without forcing it out of a GPU's registers.
template <class T, int kCount>
VL_LANES T element(const T (&array)[kCount], int index) {
  T found = array[0];
  VL_UNROLL
  for (int i = 1; i < kCount; ++i) {
    if (i == index) found = array[i];
  }
  return found;
}

template <class T, int kCount>
VL_LANES void set_element(T (&array)[kCount], int index, const T& value) {
  VL_UNROLL
  for (int i = 0; i < kCount; ++i) {
    if (i == index) array[i] = value;
  }
}
