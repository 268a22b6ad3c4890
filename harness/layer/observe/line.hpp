// A line of JSON, built on the stack: a tree for each call would cost more than the layer may add.
#pragma once

#include <fmt/format.h>

#include <nlohmann/json.hpp>
#include <span>
#include <string_view>

#include "layer/entry_point.hpp"
#include "protocol/hex.hpp"

namespace clcompat::layer {

class Line {
 public:
  Line& raw(std::string_view text) {
    buffer_.append(text);
    return *this;
  }
  template <class Integer>
  Line& number(Integer value) {
    const fmt::format_int digits(value);
    return raw({digits.data(), digits.size()});
  }
  Line& words(std::span<const Word> items) {
    raw("[");
    for (const Word& item : items) raw(&item == items.data() ? "" : ",").number(item);
    return raw("]");
  }
  Line& hex(std::span<const std::uint8_t> bytes) { return raw("\"").raw(to_hex(bytes)).raw("\""); }
  Line& json(const nlohmann::json& value) {
    return raw(value.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace));
  }
  [[nodiscard]] std::string_view text() const { return {buffer_.data(), buffer_.size()}; }

 private:
  fmt::memory_buffer buffer_;
};

}  // namespace clcompat::layer
