// What must be the same when the wrapper and the control carry out one request.
#pragma once

#include <optional>

#include "api/attempt.hpp"
#include "api/device.hpp"

namespace clcompat::explore {

struct Done {
  Json reply;
  Calls calls;
};

// Of the running sequence.
int symptom_count();
void compare(const Json& request, const Done& wrapper, const Done& control, const std::optional<Failure>& failure);

}  // namespace clcompat::explore
