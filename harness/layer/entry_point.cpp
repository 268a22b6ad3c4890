#include "layer/entry_point.hpp"

#include <algorithm>
#include <string>
#include <utility>

namespace clcompat::layer {
namespace {

// clang-format off
template <class T> constexpr Kind kind_of =
    std::is_pointer_v<T> ? Kind::address : (std::is_signed_v<T> ? Kind::signed_number : Kind::number);
template <> constexpr Kind kind_of<cl_platform_id> = Kind::platform;
template <> constexpr Kind kind_of<cl_device_id> = Kind::device;
template <> constexpr Kind kind_of<cl_context> = Kind::context;
template <> constexpr Kind kind_of<cl_command_queue> = Kind::queue;
template <> constexpr Kind kind_of<cl_mem> = Kind::memory;
template <> constexpr Kind kind_of<cl_program> = Kind::program;
template <> constexpr Kind kind_of<cl_kernel> = Kind::kernel;
template <> constexpr Kind kind_of<cl_event> = Kind::event;
template <> constexpr Kind kind_of<const char*> = Kind::text;
template <> constexpr Kind kind_of<const char**> = Kind::texts;
template <> constexpr Kind kind_of<const void*> = Kind::bytes;
template <> constexpr Kind kind_of<const cl_image_format*> = Kind::image_format;
template <> constexpr Kind kind_of<const cl_image_desc*> = Kind::image_description;
template <> constexpr Kind kind_of<cl_event*> = Kind::new_event;
template <> constexpr Kind kind_of<cl_kernel*> = Kind::new_handles;
template <> constexpr Kind kind_of<cl_device_id*> = Kind::new_handles;
// clang-format on

template <auto slot, class Pointer>
struct Signature;

template <auto slot, class Result, class... Arguments>
struct Signature<slot, Result(CL_API_CALL*)(Arguments...)> {
  static constexpr std::array<Kind, sizeof...(Arguments)> kinds{kind_of<Arguments>...};
  static constexpr Returns returns = std::is_void_v<Result>          ? Returns::nothing
                                     : std::is_same_v<Result, void*> ? Returns::pointer
                                     : std::is_pointer_v<Result>     ? Returns::object
                                                                     : Returns::status;

  static Word invoke(const cl_icd_dispatch& table, const Word* words) {
    return [&]<std::size_t... at>(std::index_sequence<at...>)->Word {
      if constexpr (std::is_void_v<Result>) {
        (table.*slot)(from_word<Arguments>(words[at])...);
        return 0;
      } else {
        return to_word((table.*slot)(from_word<Arguments>(words[at])...));
      }
    }
    (std::index_sequence_for<Arguments...>{});
  }
};

// A type alone does not tell data from a mere address; the name and the declared length settle it.
Kind settled_kind(Kind by_type, std::string_view name, std::string_view length) {
  if (name == "errcode_ret") return Kind::status;
  if (name == "buffer_create_info") return Kind::region;
  if (name == "strings") return Kind::sources;
  if (length.empty()) return by_type == Kind::bytes || by_type == Kind::new_handles ? Kind::address : by_type;
  if (length == "0") return Kind::properties;
  return by_type == Kind::address ? Kind::words : by_type;
}

EntryPoint with_parameters(EntryPoint entry, std::string_view declared, std::span<const Kind> kinds) {
  std::vector<std::string_view> lengths;
  for (const Kind kind : kinds) {
    const auto item = declared.substr(0, declared.find(' '));
    declared.remove_prefix(std::min(item.size() + 1, declared.size()));
    const auto name = item.substr(0, item.find(':'));
    lengths.push_back(item.substr(std::min(name.size() + 1, item.size())));
    entry.parameters.push_back({name, settled_kind(kind, name, lengths.back())});
  }
  for (std::size_t at = 0; at < lengths.size(); ++at) {
    if (lengths[at].empty()) continue;
    auto& parameter = entry.parameters[at];
    parameter.length_at = entry.index_of(lengths[at]);
    if (parameter.length_at < 0) parameter.length = std::stoul(std::string(lengths[at]));
  }
  entry.status_at = entry.index_of("errcode_ret");
  if (entry.index_of("param_value_size_ret") >= 0) entry.answer_at = entry.index_of("param_value");
  return entry;
}

std::vector<EntryPoint> all_entry_points() {
  struct Declared {
    Function function;
    std::string_view name;
    int since;
    Scope scope;
    Feature feature;
    std::string_view parameters;
    Returns returns;
    Word (*invoke)(const cl_icd_dispatch&, const Word*);
    std::span<const Kind> kinds;
  };
#define SIGNATURE(name) Signature<&cl_icd_dispatch::name, decltype(cl_icd_dispatch::name)>
#define ENTRY(name, since, scope, feature, parameters) \
  {Function::name,                                     \
   #name,                                              \
   since,                                              \
   Scope::scope,                                       \
   Feature::feature,                                   \
   parameters,                                         \
   SIGNATURE(name)::returns,                           \
   SIGNATURE(name)::invoke,                            \
   SIGNATURE(name)::kinds},
  static constexpr Declared declared[] = {
#include "layer/entry_points.def"
  };
#undef ENTRY
#undef SIGNATURE
  std::vector<EntryPoint> entries;
  for (const auto& row : declared) {
    entries.push_back(
        with_parameters({row.function, row.name, row.since, row.scope, row.feature, row.returns, row.invoke},
                        row.parameters, row.kinds));
  }
  return entries;
}

}  // namespace

const EntryPoint& entry_point(Function function) {
  static const auto& entries = *new std::vector(all_entry_points());
  return entries[static_cast<std::size_t>(function)];
}

int EntryPoint::index_of(std::string_view parameter) const {
  const auto found = std::ranges::find(parameters, parameter, &Parameter::name);
  return found == parameters.end() ? -1 : static_cast<int>(found - parameters.begin());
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
