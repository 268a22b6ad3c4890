// The control beside the wrapper: it repeats each request, and what the two answer and send is compared.
#pragma once

#include <optional>

#include "api/injection.hpp"

namespace clcompat::explore {

// From now on, every adapter has a twin.
void start_twins();
// Attempts the action with the injection in force for the wrapper and for the control.
void in_both(const Injection& injection, const Action& action);

struct Twin {
  // Off while a fault has left the two with different objects or data.
  bool compares = false;
  bool compares_data = true;
  std::optional<Injection> injection;
};
inline Twin twin;

}  // namespace clcompat::explore
