// An injection as the file of orders spells it.
#pragma once

#include <algorithm>
#include <array>
#include <stdexcept>

#include "layer/remote.hpp"
#include "protocol/hex.hpp"

namespace clcompat::layer {

// In the order of Injection::Action.
inline constexpr std::array<std::string_view, 5> action_names{"fail", "fail_with_object", "answer", "stall", "die"};

inline nlohmann::json write_injection(const Injection& injection) {
  nlohmann::json order{{"call", injection.call},
                       {"skip", injection.skip},
                       {"action", action_names.at(static_cast<std::size_t>(injection.action))},
                       {"status", injection.status},
                       {"answer", to_hex(injection.answer)},
                       {"delay_ms", injection.delay.count()},
                       {"signal", injection.signal}};
  if (injection.query) order["query"] = *injection.query;
  if (injection.times) order["times"] = *injection.times;
  return order;
}

inline Injection read_injection(const nlohmann::json& order) {
  constexpr std::array keys{"call", "query", "skip", "times", "action", "status", "answer", "delay_ms", "signal"};
  for (const auto& item : order.items()) {
    if (std::ranges::find(keys, item.key()) == keys.end()) {
      throw std::invalid_argument(nlohmann::json(item.key()).dump() + " is not a key of an injection");
    }
  }
  Injection injection{.call = order.at("call"),
                      .skip = order.value("skip", 0),
                      .status = order.value("status", 0),
                      .answer = from_hex(order.value("answer", "")),
                      .delay = std::chrono::milliseconds(order.value("delay_ms", 0)),
                      .signal = order.value("signal", 0)};
  if (order.contains("query")) injection.query = order["query"].get<std::uint32_t>();
  if (order.contains("times")) injection.times = order["times"].get<int>();
  const std::string action = order.value("action", "fail");
  const auto* found = std::ranges::find(action_names, action);
  if (found == action_names.end()) throw std::invalid_argument("unknown action \"" + action + "\"");
  injection.action = static_cast<Injection::Action>(found - action_names.begin());
  return injection;
}

}  // namespace clcompat::layer
