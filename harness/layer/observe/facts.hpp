// What `clcompat check` needs beyond a call's own arguments to explain it: limits, kernel signatures, build logs.
#pragma once

#include <nlohmann/json.hpp>
#include <span>

#include "layer/entry_point.hpp"

namespace clcompat::layer {

// For a call that has returned, having made `made`. Null for most calls. Limits are the posed ones.
nlohmann::json facts_about(const Invocation& call, std::span<const Word> made);

}  // namespace clcompat::layer
