#include "layer/injections_file.hpp"

#include <algorithm>
#include <csignal>
#include <limits>

#include "layer/injection_json.hpp"
#include "layer/settings_file.hpp"
#include "opencl/functions.hpp"
#include "opencl/queries.hpp"
#include "opencl/statuses.hpp"

namespace clcompat::layer {
namespace {

template <class Integer>
Integer number_in(const nlohmann::json& value, Integer least, Integer most = std::numeric_limits<Integer>::max()) {
  if (!value.is_number_integer() || value.get<double>() < least || value.get<double>() > most) {
    throw std::invalid_argument("must be a whole number from " + std::to_string(least) + " to " + std::to_string(most));
  }
  return value;
}

// The code that has this name in `table`.
template <class Table>
auto code_named(const nlohmann::json& name, const Table& table) {
  for (const auto& row : table) {
    if (name == std::string(row.name)) return row.code;
  }
  throw std::invalid_argument("is " + name.dump() + ", which OpenCL does not define");
}

std::string function_in(const nlohmann::json& value) {
  if (value.is_string() && record::find_function(value.get<std::string>()) != nullptr) return value;
  throw std::invalid_argument("is " + value.dump() + ", which is not a core OpenCL function");
}

Bytes bytes_in(const nlohmann::json& value) {
  try {
    return from_hex(value.get<std::string>());
  } catch (const std::exception&) {
    throw std::invalid_argument("must be a string of hexadecimal digits, two for each byte");
  }
}

void read_key(Injection& injection, const std::string& key, const nlohmann::json& value) {
  if (key == "call") {
    injection.call = function_in(value);
  } else if (key == "query") {
    injection.query = value.is_string() ? code_named(value, all_queries()) : number_in<std::uint32_t>(value, 0);
  } else if (key == "skip") {
    injection.skip = number_in(value, 0);
  } else if (key == "times") {
    injection.times = number_in(value, 0);
  } else if (key == "action") {
    injection.action = static_cast<Injection::Action>(one_of(value, action_names));
  } else if (key == "status") {
    injection.status =
        value.is_string() ? code_named(value, failure_statuses) : number_in(value, std::numeric_limits<int>::min());
  } else if (key == "answer") {
    injection.answer = bytes_in(value);
  } else if (key == "delay_ms") {
    injection.delay = std::chrono::milliseconds(number_in(value, 0));
  } else if (key == "signal") {
    injection.signal = number_in(value, 0, NSIG - 1);
  }
}

Injection read_injection(const nlohmann::json& written) {
  Injection injection;
  read_keys(written, {"call", "query", "skip", "times", "action", "status", "answer", "delay_ms", "signal"},
            [&](const auto& key, const auto& value) { read_key(injection, key, value); });
  // What each of `action_names` cannot do without.
  constexpr std::array needs{"status", "status", "answer", "delay_ms", "signal"};
  for (const std::string key : {"call", needs.at(static_cast<std::size_t>(injection.action))}) {
    if (!written.contains(key)) throw std::runtime_error("\"" + key + "\" is missing");
  }
  return injection;
}

}  // namespace

std::vector<Injection> read_injections(const std::string& path) {
  return read_settings_file(path, [](const nlohmann::json& settings) {
    read_keys(settings, {"format", "description", "inject"}, [](const auto& /*key*/, const auto& /*value*/) {});
    const auto listed = settings.value("inject", nlohmann::json());
    if (!listed.is_array()) throw std::runtime_error("\"inject\" must be a list of injections");
    std::vector<Injection> injections;
    try {
      for (const auto& written : listed) injections.push_back(read_injection(written));
    } catch (const std::runtime_error& error) {
      throw std::runtime_error("inject[" + std::to_string(injections.size()) + "]: " + error.what());
    }
    return injections;
  });
}

}  // namespace clcompat::layer
