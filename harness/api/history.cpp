#include "api/history.hpp"

#include <algorithm>
#include <set>

#include "api/failing_calls.hpp"

namespace clcompat {
namespace {

bool tidies_up(const Whereabouts& where) {
  static const std::set<std::string> operations{"release", "finish", "set_event_status"};
  return operations.contains(where.operation);
}

bool leaves_data_alone(const Whereabouts& where) {
  static const std::set<std::string> operations{"create_queue", "flush", "get_info", "wait"};
  static const std::set<std::string> plain_reads{"read_buffer", "read_image", "svm_read"};
  return tidies_up(where) || operations.contains(where.operation) ||
         (plain_reads.contains(where.operation) && where.form == "default");
}

}  // namespace

std::string injected_in(const std::vector<Call>& calls) {
  const auto call = std::ranges::find_if(calls, &Call::injected);
  if (call == calls.end()) return "";
  Injection injection{.call = call->name};
  if (call->args.contains("param_name")) injection.query = call->args["param_name"].get<cl_uint>();
  return call_label(injection) + (call->status == CL_SUCCESS ? " answers oddly" : " fails");
}

void History::add(const nlohmann::json& request, const std::vector<Call>& calls, int step) {
  const std::string operation = request.value("check", request["op"]);
  const Whereabouts where{operation, request.value("form", ""), operation == "get_info" ? request["name"] : "",
                          injected_in(calls), step};
  entries_.push_back({where, calls});
}

Whereabouts History::find(const std::function<bool(const Entry&)>& wanted, std::size_t after) const {
  for (auto index = entries_.size(); index > after; --index) {
    if (wanted(entries_[index - 1])) return entries_[index - 1].where;
  }
  return {};
}

Whereabouts History::last() const { return entries_.empty() ? Whereabouts{} : entries_.back().where; }

Whereabouts History::latest() const {
  return find([](const Entry& entry) { return !tidies_up(entry.where); });
}

Whereabouts History::likeliest_after(std::size_t count) const {
  const std::vector<std::function<bool(const Entry&)>> preferences{
      [](const Entry& entry) { return !entry.where.when.empty(); },
      [](const Entry& entry) {
        return std::ranges::any_of(entry.calls, [](const Call& call) { return call.status != 0 && !is_query(call); });
      },
      [](const Entry& entry) { return !tidies_up(entry.where) && entry.where.operation != "unmap"; },
      [](const Entry& entry) { return !tidies_up(entry.where); },
      [](const Entry& entry) { return entry.where.operation != "release"; }};
  for (const auto& wanted : preferences) {
    if (auto where = find(wanted, count); !where.operation.empty()) return where;
  }
  return last();
}

Whereabouts History::with_call(const std::function<bool(const Call&)>& wanted) const {
  return find([&](const Entry& entry) { return std::ranges::any_of(entry.calls, wanted); });
}

std::string History::data_in_question() const {
  const auto where = find([](const Entry& entry) { return !leaves_data_alone(entry.where); });
  if (where.operation.empty() || where.operation == "launch") return "";
  return "the data after " + where.operation + (where.form == "default" ? "" : " (" + where.form + ")");
}

}  // namespace clcompat
