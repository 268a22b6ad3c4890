// Parses JSON of bounded depth. The library copies and prints by recursion, so a deep value overflows the stack.
#pragma once

#include <nlohmann/json.hpp>
#include <stdexcept>
#include <string>

namespace clcompat::layer {

inline nlohmann::json parse_shallow(const std::string& text) {
  constexpr int deepest = 32;
  int depth = 0;
  bool quoted = false;
  bool escaped = false;
  for (const char byte : text) {
    if (quoted) {
      quoted = escaped || byte != '"';
      escaped = !escaped && byte == '\\';
    } else if (byte == '"') {
      quoted = true;
    } else if (byte == ']' || byte == '}') {
      --depth;
    } else if ((byte == '[' || byte == '{') && ++depth > deepest) {
      throw std::runtime_error("JSON nested more than " + std::to_string(deepest) + " deep");
    }
  }
  return nlohmann::json::parse(text);
}

}  // namespace clcompat::layer
