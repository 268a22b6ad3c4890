// The core entry points as data, and one call of any of them. The layer's stages see only these two.
#pragma once

#include <CL/cl_icd.h>

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <type_traits>
#include <vector>

namespace clcompat::layer {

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

enum class Function {
#define ENTRY(name, since, scope, feature, parameters) name,
#include "layer/entry_points.def"
#undef ENTRY
};

enum class Scope { platform, device };

// What a device may lack.
enum class Feature {
  none,
  images,
  svm,
  pipes,
  device_enqueue,
  il,
  sub_groups,
  timers,
  native_kernels,
  partitioning,
  non_uniform_groups,
  program_scope_globals,
  generic_address_space,
  work_group_collectives,
  full_atomics,
  opencl_c_2,
};

enum class Kind {
  number,
  signed_number,
  address,  // of anything that is not read
  platform,
  device,
  context,
  queue,
  memory,
  program,
  kernel,
  event,
  text,
  texts,
  sources,
  words,
  properties,
  bytes,
  region,
  image_format,
  image_description,
  new_event,
  new_handles,  // the parameter after it receives their number
  status,
};

constexpr bool points_to_input(Kind kind) { return kind >= Kind::text && kind <= Kind::image_description; }

struct Parameter {
  std::string_view name;
  Kind kind;
  int length_at = -1;      // the parameter that holds this one's length,
  std::size_t length = 0;  // or else the length itself
};

enum class Returns { status, object, pointer, nothing };

struct EntryPoint {
  Function function;
  std::string_view name;
  int since;  // 120 for OpenCL 1.2
  Scope scope;
  Feature feature;
  Returns returns;
  Word (*invoke)(const cl_icd_dispatch& table, const Word* arguments);
  std::vector<Parameter> parameters{};
  int status_at = -1;
  int answer_at = -1;  // a query's `param_value`, which lies between its capacity and its size

  // -1 if there is no such parameter.
  [[nodiscard]] int index_of(std::string_view parameter) const;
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
