// The stage that makes chosen calls fail, answer oddly, stall or die.
#pragma once

#include <string>

#include "layer/entry_point.hpp"

namespace clcompat::layer {

// Reads the injections in `path`, and again whenever the counter in the file PATH.generation changes, if there is one.
void follow_injections(const std::string& path);

// Takes up what the suites have changed since the last call: the injections, and the profile.
void refresh_injections();

void inject(Invocation& call, Stage next);

}  // namespace clcompat::layer
