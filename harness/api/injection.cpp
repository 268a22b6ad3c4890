#include "api/injection.hpp"

#include <algorithm>

#include "api/trial.hpp"
#include "opencl/queries.hpp"

namespace clcompat {

Injection failing(const std::string& call, int status) { return {.call = call, .status = status}; }

Injection failing_query(cl_uint query, int status) {
  return {.call = std::string(find_query(query)->function), .query = query, .status = status};
}

Injection answering(cl_uint query, const Bytes& answer) {
  auto injection = failing_query(query, CL_SUCCESS);
  injection.action = Injection::Action::answer;
  injection.answer = answer;
  return injection;
}

Injection answering_text(cl_uint query, const std::string& text) {
  Bytes answer(text.begin(), text.end());
  answer.push_back(0);
  return answering(query, answer);
}

Attempt attempt_with(const std::vector<Injection>& injections, const Action& action) {
  trial().require_layer();
  trial().inject(injections);
  try {
    auto result = attempt(action);
    trial().inject({});
    return result;
  } catch (...) {
    trial().inject({});
    throw;
  }
}

bool was_injected(const Attempt& attempt) { return std::ranges::any_of(attempt.calls.all(), &Call::injected); }

}  // namespace clcompat
