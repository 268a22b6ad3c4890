// The device under test. Its facts come through the control, so that a faulty wrapper cannot bend a case's limits.
#pragma once

#include <optional>
#include <string>

#include "api/device.hpp"
#include "session/session.hpp"

namespace clcompat {

// The device that the options name, as it looks under a profile. Throws Skipped where it cannot pose so, and
// std::runtime_error where there is no such device.
const Device& target_device(const std::optional<std::string>& profile);

// Its position among its platform's devices, and that platform's.
struct Place {
  int platform;
  int device;
};
Place target_place();

// The position of the `skip`th of `names` that is `wanted`, or failing that, holds it.
std::optional<int> find_name(const Json& names, const std::string& wanted, int skip = 0);

}  // namespace clcompat
