// The stage that writes each call to the trace: once before it goes on, and once with its result.
#pragma once

#include <string>

#include "layer/entry_point.hpp"

namespace clcompat::layer {

void start_recording(const std::string& folder);

void observe(Invocation& call, Stage next);

}  // namespace clcompat::layer
