// The operations that a case has asked for, from which a symptom learns where it was seen.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "api/calls.hpp"
#include "api/symptom.hpp"

namespace clcompat {

// "clFinish fails", for the first of the calls that the layer interfered with. Empty if there is none.
std::string injected_in(const std::vector<Call>& calls);

class History {
 public:
  void add(const nlohmann::json& request, const std::vector<Call>& calls, int step);
  [[nodiscard]] std::size_t size() const { return entries_.size(); }
  void forget_after(std::size_t count) { entries_.resize(count); }

  [[nodiscard]] Whereabouts last() const;
  // The last operation, not counting those with which a case tidies up.
  [[nodiscard]] Whereabouts latest() const;
  // Of the operations after the first `count`, the one in which a call failed, or else the latest.
  [[nodiscard]] Whereabouts likeliest_after(std::size_t count) const;
  // The last operation that made such a call.
  [[nodiscard]] Whereabouts with_call(const std::function<bool(const Call&)>& wanted) const;
  // "the data after fill_buffer". Empty for what a kernel wrote, which may depend on any earlier operation.
  [[nodiscard]] std::string data_in_question() const;

 private:
  struct Entry {
    Whereabouts where;
    std::vector<Call> calls;
  };

  [[nodiscard]] Whereabouts find(const std::function<bool(const Entry&)>& wanted, std::size_t after = 0) const;

  std::vector<Entry> entries_;
};

}  // namespace clcompat
