// Bytes as the protocol and the trace spell them.
#pragma once

#include <charconv>
#include <cstdint>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace clcompat {

using Bytes = std::vector<std::uint8_t>;

inline std::string to_hex(std::span<const std::uint8_t> bytes) {
  constexpr const char* digits = "0123456789abcdef";
  std::string text(2 * bytes.size(), '0');
  char* next = text.data();
  for (const std::uint8_t byte : bytes) {
    *next++ = digits[byte / 16];
    *next++ = digits[byte % 16];
  }
  return text;
}

inline Bytes from_hex(std::string_view text) {
  if (text.size() % 2 != 0) throw std::invalid_argument("an odd number of hexadecimal digits");
  Bytes bytes(text.size() / 2);
  const char* next = text.data();
  for (auto& byte : bytes) {
    if (std::from_chars(next, next + 2, byte, 16).ptr != next + 2) throw std::invalid_argument("not hexadecimal");
    next += 2;
  }
  return bytes;
}

}  // namespace clcompat
