// The state of the one case that is running: its adapter, and all that it has asked and seen.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "api/attempt.hpp"
#include "api/case_folder.hpp"
#include "api/history.hpp"
#include "api/objects.hpp"
#include "session/session.hpp"

namespace clcompat {

class Trial {
 public:
  Trial(std::shared_ptr<Session> session, const Device& device);
  Trial(const Trial&) = delete;
  Trial& operator=(const Trial&) = delete;
  ~Trial();

  // The operation's value. Throws Failure, Skipped or Lost.
  Json perform(const std::string& operation, Json arguments);
  // For destructors: whatever goes wrong is kept for finish().
  void release_quietly(const Session* owner, int id) noexcept;
  void inject(const std::vector<layer::Injection>& injections);
  // The id of an object that cases share, made on first use. It is made in the default forms and apart from the
  // case's calls, so that a case sees the same whether it ran first or not.
  int shared(const std::string& name, const std::function<Object()>& make);
  // Lets the adapter exit by itself. With `restart`, another takes its place and finds the same caches.
  void exit_adapter(bool restart);
  // Releases what is left. Throws what went wrong in any release.
  void finish();

  // Throws Skipped if the layer is not loaded.
  void require_layer();
  void add_step(const std::function<Json()>& step);
  // Of the latest operation's calls, the one whose error the wrapper handed on.
  [[nodiscard]] const layer::Call* origin_of(const Failure& failure) const;
  // Whether the number is a handle or a pointer that the case has seen.
  [[nodiscard]] bool is_address(std::uint64_t number) const;
  [[nodiscard]] std::string form_of(const std::string& operation) const;
  [[nodiscard]] const std::shared_ptr<Session>& session() const { return session_; }

  // Hears of each request that the wrapper has carried out or failed.
  static inline std::function<void(const Json& request, const Json& reply, const std::optional<Failure>&)> follower;

  const Device& device;
  std::map<std::string, std::string> forms;
  std::optional<Queue> queue;
  std::optional<CaseFolder> files;
  std::set<std::string> operations;  // each "operation/form" that the case needed, for its shared objects too
  std::set<int> unset_user_events;
  bool commands_blocked = false;  // by one of those

  std::vector<layer::Call> calls;
  // The calls of the latest operation other than a release, and how it failed.
  std::vector<layer::Call> latest_calls;
  std::optional<Failure> latest_failure;
  std::vector<std::string> warnings;
  std::vector<Json> values;
  History history;
  std::optional<Symptom> announced;  // of the failure that GoogleTest is about to report
  std::string note;
  std::string cause;
  Json steps = Json::array();

 private:
  Json exchange(const Json& request);

  std::shared_ptr<Session> session_;
  std::vector<std::shared_ptr<Session>> exited_;
  std::exception_ptr failed_release_;
  std::set<std::uint64_t> addresses_;
};

Trial& trial();

}  // namespace clcompat
