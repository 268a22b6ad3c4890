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
Integer number_in(Value value, Integer least, Integer most = std::numeric_limits<Integer>::max()) {
  if (!value.is_number_integer() || value.get<double>() < least || value.get<double>() > most) {
    throw std::invalid_argument("must be a whole number from " + std::to_string(least) + " to " + std::to_string(most));
  }
  return value;
}

// A number, or a name from `table`.
template <class Integer, class Table>
Integer code_in(Value name, const Table& table) {
  if (!name.is_string()) return number_in(name, std::numeric_limits<Integer>::min());
  for (const auto& row : table) {
    if (name == std::string(row.name)) return row.code;
  }
  throw std::invalid_argument("is " + name.dump() + ", which OpenCL does not define");
}

std::string function_in(Value value) {
  if (value.is_string() && record::find_function(value.get<std::string>()) != nullptr) return value;
  throw std::invalid_argument("is " + value.dump() + ", which is not a core OpenCL function");
}

Bytes bytes_in(Value value) {
  try {
    return from_hex(value.get<std::string>());
  } catch (const std::exception&) {
    throw std::invalid_argument("must be a string of hexadecimal digits, two for each byte");
  }
}

Injection read_injection(Value written) {
  Injection into;
  read_keys(written, {{"call", [&](Value value) { into.call = function_in(value); }},
                      {"query", [&](Value value) { into.query = code_in<std::uint32_t>(value, all_queries()); }},
                      {"skip", [&](Value value) { into.skip = number_in(value, 0); }},
                      {"times", [&](Value value) { into.times = number_in(value, 0); }},
                      {"action", [&](Value value) { into.action = Injection::Action(one_of(value, action_names)); }},
                      {"status", [&](Value value) { into.status = code_in<int>(value, failure_statuses); }},
                      {"answer", [&](Value value) { into.answer = bytes_in(value); }},
                      {"delay_ms", [&](Value value) { into.delay = std::chrono::milliseconds(number_in(value, 0)); }},
                      {"signal", [&](Value value) { into.signal = number_in(value, 0, NSIG - 1); }}});
  // What each of `action_names` cannot do without.
  constexpr std::array needs{"status", "status", "answer", "delay_ms", "signal"};
  for (const std::string key : {"call", needs.at(static_cast<std::size_t>(into.action))}) {
    if (!written.contains(key)) throw std::runtime_error("\"" + key + "\" is missing");
  }
  return into;
}

}  // namespace

std::vector<Injection> read_injections(const std::string& path) {
  return read_settings_file(path, [](Value settings) {
    read_keys(settings, {{"format"}, {"description"}, {"inject"}});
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
