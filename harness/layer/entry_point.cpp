#include "layer/entry_point.hpp"

#include <algorithm>
#include <utility>

namespace clcompat::layer {
namespace {

template <class Pointer>
struct Signature;

template <class Result, class... Arguments>
struct Signature<Result(CL_API_CALL*)(Arguments...)> {
  static constexpr Returns returns = std::is_void_v<Result>          ? Returns::nothing
                                     : std::is_same_v<Result, void*> ? Returns::pointer
                                     : std::is_pointer_v<Result>     ? Returns::object
                                                                     : Returns::status;

  static Word invoke(Word address, const Word* words) {
    const auto function = from_word<Result(CL_API_CALL*)(Arguments...)>(address);
    return [&]<std::size_t... at>(std::index_sequence<at...>)->Word {
      if constexpr (std::is_void_v<Result>) {
        function(from_word<Arguments>(words[at])...);
        return 0;
      } else {
        return to_word(function(from_word<Arguments>(words[at])...));
      }
    }
    (std::index_sequence_for<Arguments...>{});
  }
};

template <class Pointer>
EntryPoint described(Function function, Word (*address_in)(const cl_icd_dispatch&)) {
  return {all_functions()[static_cast<std::size_t>(function)], Signature<Pointer>::returns, Signature<Pointer>::invoke,
          address_in};
}

}  // namespace

const EntryPoint& entry_point(Function function) {
  // In the order of Function.
  static const auto& entries = *new std::vector<EntryPoint>{
#define FUNCTION(name, ...) described<decltype(&::name)>(Function::name, nullptr),
#include "opencl/extension_functions.def"
#undef FUNCTION
#define FUNCTION(name, ...) \
  described<decltype(cl_icd_dispatch::name)>(Function::name, [](const auto& table) { return to_word(table.name); }),
#include "opencl/functions.def"
#undef FUNCTION
  };
  return entries[static_cast<std::size_t>(function)];
}

std::optional<Word> Invocation::property(Word key) const {
  for (const auto* pair = get<const Word*>("properties"); pair != nullptr && pair[0] != 0; pair += 2) {
    if (pair[0] == key) return pair[1];
  }
  return std::nullopt;
}

void Invocation::answer(std::span<const std::uint8_t> bytes) {
  auto* value = from_word<std::uint8_t*>(arguments[entry.answer_at]);
  if (value != nullptr && arguments[entry.answer_at - 1] < bytes.size()) {
    status = CL_INVALID_VALUE;
    return;
  }
  if (value != nullptr) std::ranges::copy(bytes, value);
  if (auto* size = from_word<std::size_t*>(arguments[entry.answer_at + 1])) *size = bytes.size();
  status = CL_SUCCESS;
}

}  // namespace clcompat::layer
