// An injection as the file of injections spells it.
#pragma once

#include <array>

#include "layer/remote.hpp"
#include "protocol/hex.hpp"

namespace clcompat::layer {

// In the order of Injection::Action.
inline constexpr std::array<std::string_view, 5> action_names{"fail", "fail_with_object", "answer", "stall", "die"};

inline void to_json(nlohmann::json& written, const Injection& injection) {
  written = {{"call", injection.call},
             {"skip", injection.skip},
             {"action", action_names.at(static_cast<std::size_t>(injection.action))},
             {"status", injection.status},
             {"answer", to_hex(injection.answer)},
             {"delay_ms", injection.delay.count()},
             {"signal", injection.signal}};
  if (injection.query) written["query"] = *injection.query;
  if (injection.times) written["times"] = *injection.times;
}

}  // namespace clcompat::layer
