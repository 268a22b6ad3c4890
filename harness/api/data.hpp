// Host data for cases.
#pragma once

#include <cstring>
#include <initializer_list>
#include <vector>

#include "protocol/hex.hpp"

namespace clcompat {

using Ints = std::vector<std::int32_t>;
using Floats = std::vector<float>;

// Fills outputs before a kernel runs. It is no plausible result, as an integer or as a float.
inline constexpr std::uint8_t poison_byte = 0xCD;
inline constexpr auto poison_int = static_cast<std::int32_t>(0xCDCDCDCD);

inline Bytes bytes(std::size_t size, std::uint8_t value) { return Bytes(size, value); }
// Bytes without a period, so that a wrong offset shows. The same on every machine for a seed.
Bytes noise(std::size_t size, unsigned seed = 1);
Ints random_ints(std::size_t count, int low, int high, unsigned seed = 1);
Floats random_floats(std::size_t count, float low, float high, unsigned seed = 1);
Ints counting(std::size_t count, int first = 0);

// The magic number, by which some wrappers know an intermediate language, and then nothing valid.
inline Bytes broken_spirv() {
  Bytes data{0x03, 0x02, 0x23, 0x07};
  data.resize(64);
  return data;
}

Bytes part_of(const Bytes& whole, std::size_t offset, std::size_t size);
Bytes patched(Bytes whole, std::size_t offset, const Bytes& patch);
Bytes repeated(const Bytes& pattern, std::size_t times);

template <class Element>
Bytes bytes_of(const std::vector<Element>& values) {
  const auto* first = reinterpret_cast<const std::uint8_t*>(values.data());
  return {first, first + values.size() * sizeof(Element)};
}

template <class Value>
Bytes bytes_of_value(const Value& value) {
  return bytes_of(std::vector<Value>{value});
}

template <class Element>
std::vector<Element> values_of(const Bytes& data) {
  std::vector<Element> values(data.size() / sizeof(Element));
  if (!values.empty()) std::memcpy(values.data(), data.data(), values.size() * sizeof(Element));
  return values;
}

}  // namespace clcompat
