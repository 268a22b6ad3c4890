// A stretch of observed OpenCL calls, and the questions that cases ask of it.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "api/symptom.hpp"
#include "layer/remote.hpp"

namespace clcompat {

using layer::Call;

bool is_release(const Call& call);
bool is_retain(const Call& call);
// A call that only asks: clGet*.
bool is_query(const Call& call);

class Calls {
 public:
  Calls() = default;
  explicit Calls(std::vector<Call> calls) : calls_(std::move(calls)) {}

  [[nodiscard]] const std::vector<Call>& all() const { return calls_; }
  [[nodiscard]] std::vector<Call> named(const std::string& name) const;
  // The arguments of the last call of this name. If there is none, the case fails and ends.
  [[nodiscard]] nlohmann::json sent_to(const std::string& name) const;
  // The first error that the driver gave to a call other than a query, or failing that, to a query.
  [[nodiscard]] std::optional<int> first_failure() const;

  // Leaks, releases too many and uses after release. Root devices are not counted: they have no count.
  [[nodiscard]] std::vector<Symptom> reference_faults(std::optional<Symptom::Kind> only = {}) const;

  // Each of these is a list of sentences, empty if all is well.
  [[nodiscard]] std::vector<std::string> newer_than_profile() const;
  [[nodiscard]] std::vector<std::string> leaks() const;
  [[nodiscard]] std::vector<std::string> over_releases() const;
  [[nodiscard]] std::vector<std::string> uses_after_release() const;
  // All three of the above.
  [[nodiscard]] std::vector<std::string> imbalances() const;

 private:
  std::vector<Call> calls_;
};

}  // namespace clcompat
