// What an adapter in C++ is written against: requests, values, failures and the loop that serves them.
// The JSON library stays out of this header, so that each build variant of a wrapper compiles quickly.
#pragma once

#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "protocol/hex.hpp"

namespace clcompat::adapter {

// The request made no sense. This counts against clcompat, not the wrapper.
struct BadRequest : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// What an operation answers. Bytes become hexadecimal text, and other vectors become lists.
class Value {
 public:
  Value() = default;
  Value(bool flag);
  Value(const std::string& text);
  Value(const char* text) = delete;  // it would be taken for a boolean
  Value(const Bytes& bytes);
  Value(const std::vector<Value>& items);
  explicit Value(const nlohmann::json& json);
  template <std::signed_integral Number>
  Value(Number number) : Value(of_signed(number)) {}
  template <std::unsigned_integral Number>
  Value(Number number) : Value(of_unsigned(number)) {}

  static Value address(const void* pointer) { return reinterpret_cast<std::uintptr_t>(pointer); }
  static Value pair(const Value& first, const Value& second) { return std::vector<Value>{first, second}; }
  static Value record(const std::map<std::string, Value>& fields);

  nlohmann::json json() const;

 private:
  static Value of_signed(std::int64_t number);
  static Value of_unsigned(std::uint64_t number);

  std::shared_ptr<const nlohmann::json> json_;
};

template <class Range, class Convert>
Value list_of(const Range& range, Convert convert) {
  std::vector<Value> items;
  items.reserve(range.size());
  for (const auto& item : range) items.emplace_back(convert(item));
  return items;
}

template <class Range>
Value list_of(const Range& range) {
  return std::vector<Value>(range.begin(), range.end());
}

// Thrown to report what the wrapper refused.
struct Failure {
  std::string type{};
  std::string message{};
  std::optional<int> code{};
  std::optional<std::string> routine{};
  std::optional<std::string> log{};
  std::optional<Value> value{};
  std::optional<std::size_t> log_entries{};
};

// The class and text of an exception, to which an adapter adds what else it carries.
Failure failure_from(const std::exception& exception);

// Thrown where the wrapper cannot express a request's arguments.
struct Unsupported {
  std::string reason;
  std::string lack = "wrapper";
};

// A request, or an object within one. An absent list reads as empty; any other absent argument is a BadRequest.
class Request {
 public:
  explicit Request(const nlohmann::json& json) : json_(&json) {}

  bool has(const char* key) const;
  bool is_null(const char* key) const;
  bool in_form(const char* form) const { return text("form") == form; }

  bool flag(const char* key) const;
  int integer(const char* key) const;
  std::uint32_t uint(const char* key) const;
  std::uint64_t number(const char* key) const;
  std::uint64_t number_or_zero(const char* key) const { return has(key) ? number(key) : 0; }
  std::string text(const char* key) const;
  Bytes bytes(const char* key) const;
  Value value(const char* key) const;
  Request part(const char* key) const;

  std::vector<std::int32_t> integers(const char* key) const;
  std::vector<std::size_t> numbers(const char* key) const;
  std::vector<std::size_t> numbers(const char* key, std::size_t count) const;
  std::array<std::size_t, 3> triple(const char* key) const;
  std::vector<std::string> texts(const char* key) const;
  std::vector<Bytes> byte_strings(const char* key) const;
  std::vector<Request> parts(const char* key) const;

  // A list of strings with spaces between them.
  std::string joined(const char* key) const;
  // A string cut after each newline.
  std::vector<std::string> lines(const char* key) const;

 private:
  const nlohmann::json* json_;
};

class Adapter {
 public:
  using Query = Value (*)(const Request&);
  using Action = void (*)(const Request&);
  using Forms = std::initializer_list<const char*>;
  // Called while an exception is in flight: rethrows it and describes it if it is the wrapper's own.
  using Describe = Failure (*)();

  Adapter(std::string wrapper, std::string version, Describe describe = nullptr);

  // Offers an operation in its default form and in `other_forms`, which the function tells apart.
  void offer(const char* name, Query query, Forms other_forms = {});
  void offer(const char* name, Action action, Forms other_forms = {});
  void lack(std::initializer_list<const char*> operations);
  // Names all that the wrapper lacks, as "launch/task". Any other form that is not offered is then the adapter's gap.
  void lack_forms(Forms forms) {
    lack(forms);
    partial_ = true;
  }
  void act_as_control() { control_ = true; }

  // Greets, then answers requests until they end. Returns the process's exit status.
  int serve() const;

 private:
  struct Operation {
    Query query;
    Action action;
    std::vector<std::string> forms;
  };

  nlohmann::json greeting() const;
  nlohmann::json answer(const std::string& line) const;
  Value carry_out(const Request& request) const;

  std::string wrapper_;
  std::string version_;
  Describe describe_;
  bool control_ = false;
  bool partial_ = false;
  std::map<std::string, Operation> operations_;
  std::vector<std::string> lacks_;
};

}  // namespace clcompat::adapter
