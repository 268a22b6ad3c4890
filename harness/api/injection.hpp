// Making the driver fail, or give an odd answer, for the length of an action.
#pragma once

#include <CL/cl.h>

#include <string>
#include <vector>

#include "api/attempt.hpp"
#include "protocol/hex.hpp"

namespace clcompat {

using layer::Injection;

Injection failing(const std::string& call, int status);
Injection failing_query(cl_uint query, int status);
Injection answering(cl_uint query, const Bytes& answer);
// The text with its terminating NUL.
Injection answering_text(cl_uint query, const std::string& text);

// Attempts the action with the injections in force. Skips the case where the loader ignores layers.
Attempt attempt_with(const std::vector<Injection>& injections, const Action& action);
#define TRY_WITH(injection, ...) ::clcompat::attempt_with({injection}, [&] { __VA_ARGS__; })

bool was_injected(const Attempt& attempt);

}  // namespace clcompat
