// The two public headers may be included together.

#include "voxloupe/live.hpp"
#include "voxloupe/voxloupe.hpp"

static_assert(int(voxloupe::live::detail::type_of<std::int16_t>()) == int(voxloupe::ScalarType::I16));
static_assert(int(voxloupe::live::detail::type_of<std::uint64_t>()) == int(voxloupe::ScalarType::U64));
static_assert(int(voxloupe::live::detail::type_of<float>()) == int(voxloupe::ScalarType::F32));
