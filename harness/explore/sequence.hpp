// A generated sequence as a test.
#pragma once

#include <string>

namespace clcompat::explore {

// Adds the test Explore.Sequence/SEED/NUMBER, or .../PROFILE. Does nothing for any other id.
void add_if_sequence(const std::string& id);

}  // namespace clcompat::explore
