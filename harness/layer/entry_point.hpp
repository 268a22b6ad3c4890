// The entry points as data, and one call of any of them. The layer's stages see only these two.
#pragma once

#include <CL/cl_icd.h>

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <type_traits>
#include <vector>

#include "opencl/functions.hpp"

namespace clcompat::layer {

using namespace record;

// Every OpenCL parameter and result is an integer or a pointer, and so fits in a word.
using Word = std::uint64_t;
static_assert(sizeof(void*) == sizeof(Word), "the layer reads lists of handles and sizes as 64-bit words");

template <class T>
Word to_word(T value) {
  if constexpr (std::is_pointer_v<T>) {
    return reinterpret_cast<Word>(value);
  } else {
    return static_cast<Word>(value);
  }
}

template <class T>
T from_word(Word word) {
  if constexpr (std::is_pointer_v<T>) {
    return reinterpret_cast<T>(word);
  } else {
    return static_cast<T>(word);
  }
}

enum class Returns { status, object, pointer, nothing };

struct EntryPoint : FunctionRecord {
  Returns returns;
  Word (*invoke)(Word address, const Word* arguments);
  // Null for an extension's function.
  Word (*address_in)(const cl_icd_dispatch& table) = nullptr;
  int status_at = index_of(Kind::errcode);
  int answer_at = index_of(Kind::answer);
};

const EntryPoint& entry_point(Function function);

struct Invocation {
  const EntryPoint& entry;
  std::array<Word, 14> arguments{};
  Word result = 0;
  cl_int status = CL_SUCCESS;
  int too_new = 0;  // the version needed
  bool injected = false;
  bool refused = false;
  bool carried_out = false;  // by the driver, with success, whatever `status` was made afterwards
  Word address = 0;          // the driver's, of an extension's function

  [[nodiscard]] bool has(std::string_view name) const { return entry.index_of(name) >= 0; }
  template <class T = Word>
  [[nodiscard]] T get(std::string_view name) const {
    return from_word<T>(arguments.at(entry.index_of(name)));
  }
  template <class T>
  void set(std::string_view name, T value) {
    arguments.at(entry.index_of(name)) = to_word(value);
  }
  [[nodiscard]] std::size_t length_of(const Parameter& parameter) const {
    return parameter.length_at < 0 ? parameter.length : arguments[parameter.length_at];
  }
  // The value of a key in the parameter `properties`, a list of pairs.
  [[nodiscard]] std::optional<Word> property(Word key) const;

  void refuse(cl_int code) {
    status = code;
    refused = true;
  }
  // Answers a query as a driver would, be it asked for the size or given too small a buffer.
  void answer(std::span<const std::uint8_t> bytes);
};

// Hands a call on towards the driver.
using Stage = void (*)(Invocation& call);

}  // namespace clcompat::layer
