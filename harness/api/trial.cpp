#include "api/trial.hpp"

#include <algorithm>
#include <exception>
#include <utility>

#include "layer/injection_json.hpp"

namespace clcompat {
namespace {

Trial* running_trial = nullptr;

Failure read_failure(const std::string& operation, const Json& failure) {
  const auto text = [&](const char* key) {
    return failure.contains(key) && !failure[key].is_null() ? failure.value(key, "") : "";
  };
  const auto code = failure.value("code", Json());
  return {.operation = operation,
          .type = text("type"),
          .message = text("message"),
          .code = code.is_null() ? std::nullopt : std::optional(code.get<int>()),
          .routine = text("routine"),
          .log = text("log"),
          .log_entries = failure.value("log_entries", Json()),
          .value = failure.value("value", Json())};
}

}  // namespace

Trial& trial() { return *running_trial; }

Trial::Trial(std::shared_ptr<Session> session, const Device& device) : device(device), session_(std::move(session)) {
  running_trial = this;
}

Trial::~Trial() {
  queue.reset();
  running_trial = nullptr;
}

std::string Trial::form_of(const std::string& operation) const {
  const auto form = forms.find(operation);
  return form == forms.end() ? "default" : form->second;
}

void Trial::add_step(const std::function<Json()>& step) {
  if (options().transcript) steps.push_back(step());
}

bool Trial::is_address(std::uint64_t number) const {
  const auto is_it = [&](const auto& object) { return object.second == number; };
  return number != 0 && (addresses_.contains(number) || (session_ && std::ranges::any_of(session_->addresses, is_it)));
}

void Trial::require_layer() {
  if (!session_->layer().active()) throw Skipped{Lack::loader, "the ICD loader ignores layers"};
}

// Records the operation's calls even if the adapter is lost in it.
Json Trial::exchange(const Json& request) {
  Json reply;
  std::exception_ptr lost;
  try {
    reply = session_->exchange(request);
  } catch (const Lost&) {
    lost = std::current_exception();
  }
  auto made = session_->layer().take_calls();
  history.add(request, made, static_cast<int>(steps.size()));
  for (const auto& call : made) addresses_.insert(call.made.begin(), call.made.end());
  if (const auto type = request.value("type", Json()); type == "handle" || type == "handles" || type == "pointer") {
    for (const auto& address : reply.is_object() ? reply.value("value", Json()) : Json()) {
      if (address.is_number_unsigned()) addresses_.insert(address.get<std::uint64_t>());
    }
  }
  add_step([&] { return Json{{"request", request}, {"reply", reply}, {"calls", made}}; });
  calls.insert(calls.end(), made.begin(), made.end());
  if (lost || request["op"] != "release" || reply.contains("failure")) {
    latest_calls = std::move(made);
    latest_failure.reset();
  }
  if (lost) std::rethrow_exception(lost);
  return reply;
}

const layer::Call* Trial::origin_of(const Failure& failure) const {
  const auto found = std::ranges::find_if(latest_calls, [&](const auto& call) {
    return call.status != CL_SUCCESS && failure.code.value_or(call.status) == call.status;
  });
  return found == latest_calls.end() ? nullptr : &*found;
}

Json Trial::perform(const std::string& operation, Json arguments) {
  if (failed_release_) std::rethrow_exception(std::exchange(failed_release_, nullptr));
  const auto form = form_of(operation);
  session_->require(operation, form);
  operations.insert(operation + "/" + form);
  arguments["op"] = operation;
  arguments["form"] = form;
  auto reply = exchange(arguments);

  for (const auto& warning : reply["warnings"]) warnings.push_back(warning);
  if (reply.contains("unsupported")) {
    if (operation == "run_check" && reply["lack"] == "device") throw Skipped{Lack::device, reply["unsupported"]};
    throw Skipped{reply["lack"] == "wrapper" ? Lack::wrapper : Lack::adapter, reply["unsupported"], true};
  }
  if (!reply.contains("failure")) {
    if (follower) follower(arguments, reply, std::nullopt);
    return values.emplace_back(std::move(reply["value"]));
  }
  auto failure = read_failure(operation, reply["failure"]);
  failure.where = history.last();
  if (const auto* origin = origin_of(failure)) failure.call = origin->name;
  if (failure.type == "panic") session_->process().abandon(Outcome::crash, "a panic: " + failure.message, "a panic");
  latest_failure = failure;
  if (follower) follower(arguments, reply, failure);
  throw Failure(failure);
}

void Trial::release_quietly(const Session* owner, int id) noexcept {
  if (owner != session_.get() || failed_release_) return;
  // Releasing anything while a command waits for a user event is undefined.
  if (commands_blocked && std::uncaught_exceptions() > 0) session_->process().kill();
  if (!session_->process().alive() && std::uncaught_exceptions() > 0) return;
  try {
    auto chosen = std::exchange(forms, {});
    perform("release", {{"object", id}});
    forms = std::move(chosen);
  } catch (...) {
    failed_release_ = std::current_exception();
  }
}

void Trial::inject(const std::vector<layer::Injection>& injections) {
  session_->layer().inject_as_written(injections);
  add_step([&] { return Json{{"inject", injections}}; });
}

int Trial::shared(const std::string& name, const std::function<Object()>& make) {
  if (const auto found = session_->shared.find(name); found != session_->shared.end()) {
    operations.insert(found->second.operations.begin(), found->second.operations.end());
    return found->second.id;
  }
  auto earlier_operations = std::exchange(operations, {});
  auto chosen = std::exchange(forms, {});
  const auto earlier_calls = calls.size();
  const auto earlier_warnings = warnings.size();
  const auto earlier_values = values.size();
  const auto earlier_history = history.size();
  const int id = make().keep();
  history.forget_after(earlier_history);
  calls.resize(earlier_calls);
  warnings.resize(earlier_warnings);
  values.resize(earlier_values);
  forms = std::move(chosen);
  session_->shared[name] = {id, operations};
  operations.merge(earlier_operations);
  return id;
}

void Trial::exit_adapter(bool restart) {
  latest_calls.clear();
  history.add({{"op", "exit"}}, {}, -1);
  const auto old = session_;
  const auto take_last_calls = [&] {
    latest_calls = old->layer().take_calls();
    calls.insert(calls.end(), latest_calls.begin(), latest_calls.end());
  };
  try {
    old->process().let_exit();
  } catch (const Lost&) {
    take_last_calls();
    throw;
  }
  take_last_calls();
  // The next session must not reuse the address by which the old one's objects know it.
  exited_.push_back(old);
  session_ = restart ? std::make_shared<Session>(old->launch()) : nullptr;
  queue.reset();
  if (restart) add_step([] { return Json{{"restart", true}}; });
}

void Trial::finish() {
  queue.reset();
  if (failed_release_) std::rethrow_exception(std::exchange(failed_release_, nullptr));
}

}  // namespace clcompat
