// All of the marcher above its reader, for a back end to include in the namespace of its lanes.

// clang-format off
#include "core/kernel/march/addressing-inl.hpp"
#include "core/kernel/march/accessor-inl.hpp"
#include "core/kernel/march/skipping-inl.hpp"
#include "core/kernel/march/classifiers-inl.hpp"
#include "core/kernel/march/shaders-inl.hpp"
#include "core/kernel/march/marcher-inl.hpp"
#include "core/kernel/march/projector-inl.hpp"
#include "core/kernel/march/probe-inl.hpp"
#include "core/kernel/march/sampling-inl.hpp"
#include "core/kernel/march/tracking-inl.hpp"
#include "core/kernel/march/scattering-inl.hpp"
#include "core/kernel/march/lights-inl.hpp"
#include "core/kernel/march/path_tracer-inl.hpp"
// clang-format on
