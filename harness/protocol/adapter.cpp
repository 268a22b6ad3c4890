// The loop: the greeting, then one reply for each request.
#include "protocol/adapter.hpp"

#include <cxxabi.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <nlohmann/json.hpp>
#include <typeinfo>

#include "protocol/host.hpp"
#include "protocol/objects.hpp"

namespace clcompat::adapter {
namespace {

constexpr int protocol_version = 1;

nlohmann::json reply_of(const char* kind, nlohmann::json content) {
  nlohmann::json reply;
  reply[kind] = std::move(content);
  return reply;
}

nlohmann::json failure_reply(const Failure& failure) {
  nlohmann::json json;
  json["type"] = failure.type;
  json["message"] = failure.message;
  if (failure.code) json["code"] = *failure.code;
  if (failure.routine) json["routine"] = *failure.routine;
  if (failure.log) json["log"] = *failure.log;
  if (failure.log_entries) json["log_entries"] = *failure.log_entries;
  if (failure.value) json["value"] = failure.value->json();
  return reply_of("failure", std::move(json));
}

void send(std::ostream& replies, const nlohmann::json& message) {
  replies << message.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace) << '\n' << std::flush;
}

std::vector<std::string> with_default(Adapter::Forms other_forms) {
  std::vector<std::string> forms{"default"};
  forms.insert(forms.end(), other_forms.begin(), other_forms.end());
  return forms;
}

}  // namespace

Failure failure_from(const std::exception& exception) {
  const std::unique_ptr<char, void (*)(void*)> type(
      abi::__cxa_demangle(typeid(exception).name(), nullptr, nullptr, nullptr), std::free);
  return {.type = type.get(), .message = exception.what()};
}

Adapter::Adapter(std::string wrapper, std::string version, Describe describe)
    : wrapper_(std::move(wrapper)), version_(std::move(version)), describe_(describe) {
  offer_host_operations(*this);
}

void Adapter::offer(const char* name, Query query, Forms other_forms) {
  operations_[name] = {query, nullptr, with_default(other_forms)};
}

void Adapter::offer(const char* name, Action action, Forms other_forms) {
  operations_[name] = {nullptr, action, with_default(other_forms)};
}

void Adapter::lack(std::initializer_list<const char*> operations) {
  lacks_.insert(lacks_.end(), operations.begin(), operations.end());
}

nlohmann::json Adapter::greeting() const {
  nlohmann::json message;
  message["protocol"] = protocol_version;
  message["wrapper"] = wrapper_;
  message["version"] = version_;
  for (const auto& [name, operation] : operations_) message["operations"][name] = operation.forms;
  message["lacks"] = lacks_;
  if (partial_) message["partial"] = true;
  if (control_) message["control"] = true;
  return message;
}

Value Adapter::carry_out(const Request& request) const {
  const auto name = request.text("op");
  const auto form = request.text("form");
  const auto found = operations_.find(name);
  if (found == operations_.end() || std::ranges::count(found->second.forms, form) == 0) {
    throw BadRequest(name + " is not offered in the form " + form);
  }
  try {
    if (found->second.query != nullptr) return found->second.query(request);
    found->second.action(request);
    return {};
  } catch (...) {
    if (describe_ != nullptr) throw describe_();
    throw;
  }
}

nlohmann::json Adapter::answer(const std::string& line) const {
  try {
    const auto request = nlohmann::json::parse(line);
    return reply_of("value", carry_out(Request(request)).json());
  } catch (const Failure& failure) {
    return failure_reply(failure);
  } catch (const Unsupported& unsupported) {
    auto reply = reply_of("unsupported", unsupported.reason);
    reply["lack"] = unsupported.lack;
    return reply;
  } catch (const BadRequest& problem) {
    return reply_of("error", problem.what());
  } catch (const nlohmann::json::exception& problem) {
    return reply_of("error", problem.what());
  } catch (const std::exception& exception) {
    return failure_reply(failure_from(exception));
  }
}

int Adapter::serve() const {
  const char* requests_path = std::getenv("CLCOMPAT_REQUESTS");
  const char* replies_path = std::getenv("CLCOMPAT_REPLIES");
  if (requests_path == nullptr || replies_path == nullptr) {
    std::fputs("This is an adapter, started by clcompat: it needs CLCOMPAT_REQUESTS and CLCOMPAT_REPLIES.\n", stderr);
    return 2;
  }
  std::ifstream requests(requests_path);
  std::ofstream replies(replies_path);
  if (!requests || !replies) {
    std::perror(requests ? replies_path : requests_path);
    return 2;
  }
  send(replies, greeting());
  for (std::string line; std::getline(requests, line);) send(replies, answer(line));
  forget_all();
  return 0;
}

}  // namespace clcompat::adapter
