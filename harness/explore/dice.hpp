// Random choices that are the same with every compiler and library.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <random>
#include <vector>

#include "api/data.hpp"

namespace clcompat::explore {

struct Span {
  std::size_t offset;
  std::size_t size;
};

class Dice {
 public:
  Dice(std::uint32_t seed, std::uint32_t sequence) : engine_((std::uint64_t{seed} << 32) | sequence) {}

  std::size_t below(std::size_t limit) { return engine_() % limit; }
  bool one_in(std::size_t count) { return below(count) == 0; }
  Bytes data(std::size_t size) { return noise(size, below(1 << 20)); }

  template <class Item>
  Item among(const std::vector<Item>& items) {
    return items.at(below(items.size()));
  }

  // From `least` to `most`, and more often than not at or next to one of them.
  std::size_t between(std::size_t least, std::size_t most) {
    const auto step = std::min<std::size_t>(1, most - least);
    return among<std::size_t>({least, least + step, most - step, most, least + below(most - least + 1)});
  }

  // A stretch of whole units within `size`, which holds at least one.
  Span span(std::size_t size, std::size_t unit = 1) {
    const auto units = size / unit;
    const auto first = between(0, units - 1);
    return {first * unit, between(1, units - first) * unit};
  }

 private:
  std::mt19937_64 engine_;
};

}  // namespace clcompat::explore
