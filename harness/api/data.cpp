#include "api/data.hpp"

#include <algorithm>
#include <numeric>
#include <random>

namespace clcompat {

// The standard fixes this engine's output, but not that of its distributions.
Ints random_ints(std::size_t count, int low, int high, unsigned seed) {
  std::mt19937 engine(seed);
  Ints values(count);
  for (auto& value : values) value = low + static_cast<int>(engine() % static_cast<unsigned>(high - low + 1));
  return values;
}

Bytes noise(std::size_t size, unsigned seed) {
  const auto values = random_ints(size, 0, 255, seed);
  return {values.begin(), values.end()};
}

Floats random_floats(std::size_t count, float low, float high, unsigned seed) {
  constexpr int steps = 1 << 23;
  Floats values;
  for (const int step : random_ints(count, 0, steps, seed)) {
    values.push_back(low + (high - low) * (static_cast<float>(step) / steps));
  }
  return values;
}

Ints counting(std::size_t count, int first) {
  Ints values(count);
  std::iota(values.begin(), values.end(), first);
  return values;
}

Bytes part_of(const Bytes& whole, std::size_t offset, std::size_t size) {
  const auto part = std::span(whole).subspan(offset, size);
  return {part.begin(), part.end()};
}

Bytes patched(Bytes whole, std::size_t offset, const Bytes& patch) {
  std::ranges::copy(patch, std::span(whole).subspan(offset).begin());
  return whole;
}

Bytes repeated(const Bytes& pattern, std::size_t times) {
  Bytes result;
  for (; times > 0; --times) result.insert(result.end(), pattern.begin(), pattern.end());
  return result;
}

}  // namespace clcompat
