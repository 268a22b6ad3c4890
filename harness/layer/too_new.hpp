#pragma once

#include "layer/entry_point.hpp"

namespace clcompat::layer {

// Whether the function is newer than the platform, real or posed, or needs more than the posed device's version.
bool is_too_new(const Invocation& call);

}  // namespace clcompat::layer
