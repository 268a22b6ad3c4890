// The stage that writes each call to the trace: once before it goes on, and once with its result.
#pragma once

#include <string>

#include "layer/entry_point.hpp"

namespace clcompat::layer {

// `loader_function` is an address in the loader, whose path the trace names.
void start_recording(const std::string& folder, const void* loader_function);

void observe(Invocation& call, Stage next);

}  // namespace clcompat::layer
