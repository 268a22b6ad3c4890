// Making each OpenCL call of an operation fail in turn.
#pragma once

#include <string>
#include <vector>

#include "api/injection.hpp"

namespace clcompat {

// Every function may return this.
inline constexpr int injected_status = CL_OUT_OF_HOST_MEMORY;

// An injection for each of the calls, retains and releases apart: few wrappers have anywhere to report those.
std::vector<Injection> each_call_failing(const Calls& calls);
// "clGetDeviceInfo(CL_DEVICE_NAME)" or "clFinish".
std::string call_label(const Injection& injection);
// How the wrapper mishandled the injected failure, if it did, given what the same steps do without it.
std::optional<Symptom> symptom_of_mishandling(const Attempt& injected, const Attempt& clean);
// The same as a sentence, which is empty if all is well.
std::string mishandling(const Attempt& injected, const Attempt& clean);

}  // namespace clcompat
