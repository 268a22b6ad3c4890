#pragma once

#include "layer/entry_point.hpp"
#include "layer/observe/line.hpp"

namespace clcompat::layer {

// Writes a call's arguments as a JSON object, by their parameters' names.
void write_arguments(Line& line, const Invocation& call);

}  // namespace clcompat::layer
