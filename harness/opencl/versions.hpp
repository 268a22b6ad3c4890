// A version of OpenCL is a number: 120 for 1.2.
#pragma once

#include <cctype>
#include <string>

namespace clcompat {

// That of the first "1.2" in the text.
inline int version_in(const std::string& text, int otherwise = 0) {
  const auto dot = text.find('.');
  const auto is_digit = [&](std::size_t at) { return std::isdigit(static_cast<unsigned char>(text[at])) != 0; };
  if (dot == std::string::npos || dot == 0 || !is_digit(dot - 1) || !is_digit(dot + 1)) return otherwise;
  return 100 * (text[dot - 1] - '0') + 10 * (text[dot + 1] - '0');
}

inline std::string version_text(int version) {
  return std::to_string(version / 100) + "." + std::to_string(version / 10 % 10);
}

}  // namespace clcompat
