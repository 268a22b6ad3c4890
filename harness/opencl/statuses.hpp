#pragma once

#include <array>
#include <string>
#include <string_view>

namespace clcompat {

struct Status {
  std::string_view name;
  int code;
};

inline constexpr std::array failure_statuses{
#define STATUS(name, code) Status{#name, code},
#include "opencl/statuses.def"
#undef STATUS
};

// "CL_INVALID_VALUE", or the number for a code that has no name.
inline std::string status_name(int code) {
  for (const auto& status : failure_statuses) {
    if (status.code == code) return std::string(status.name);
  }
  return code == 0 ? "CL_SUCCESS" : std::to_string(code);
}

}  // namespace clcompat
