// The stage that acts as the profile's device, and its parts.
#pragma once

#include <optional>

#include "layer/entry_point.hpp"
#include "protocol/hex.hpp"

namespace clcompat::layer {

void pose(Invocation& call);

// The error with which the posed device would turn this call down, or CL_SUCCESS.
cl_int refusal(const Invocation& call);

// The posed answer to a platform, device or work-group query, where it differs from the driver's.
std::optional<Bytes> posed_answer(const Invocation& query);

// Carries out clEnqueueNDRangeKernel within the posed rules and limits.
void posed_launch(Invocation& call);

}  // namespace clcompat::layer
