// The functions of spec/opencl/functions.toml.
#pragma once

#include <algorithm>
#include <string_view>
#include <vector>

namespace clcompat::record {

enum class Function {
#define FUNCTION(name, ...) name,
#include "opencl/extension_functions.def"
#include "opencl/functions.def"
#undef FUNCTION
};

enum class Scope { platform, device };

// What a device may lack.
enum class Feature {
  none,
#define FEATURE(name) name,
#include "opencl/features.def"
#undef FEATURE
};
// Those after `none`.
constexpr std::string_view feature_names[] = {
#define FEATURE(name) #name,
#include "opencl/features.def"
#undef FEATURE
};

// clang-format off
enum class Kind {
  number, signed_number, size, blocking, query,
  platform, device, context, queue, memory, sampler, program, kernel, event, command_buffer, svm,
  // The layer reads what these point to.
  text, texts, sources, sizes, addresses, properties, bytes, region, image_format, image_description,
  // Of these it records the address alone.
  address, callback, mapping, host_input, host_output, output, new_event, errcode,
  answer,       // it lies between its capacity and its size
  new_handles,  // the parameter after it receives their number
};
// clang-format on

struct Parameter {
  std::string_view name;
  Kind kind;
  int length_at = -1;      // the parameter that holds this one's length,
  std::size_t length = 0;  // or else the length itself

  [[nodiscard]] bool points_to_input() const {
    return kind <= Kind::image_description && (kind >= Kind::text || length_at >= 0);
  }
  // Platforms and root devices have no count.
  [[nodiscard]] bool is_counted() const { return kind >= Kind::context && kind <= Kind::svm; }
};

struct FunctionRecord {
  Function function;
  std::string_view name;
  int since;  // 120 for OpenCL 1.2
  Scope scope;
  Feature feature;
  int counts;  // what it adds to the references of its last parameter
  std::vector<Parameter> parameters;

  // -1 if there is none of this name or kind.
  [[nodiscard]] int index_of(std::string_view wanted) const { return index_by(wanted, &Parameter::name); }
  [[nodiscard]] int index_of(Kind wanted) const { return index_by(wanted, &Parameter::kind); }

  template <class Key>
  [[nodiscard]] int index_by(Key wanted, Key Parameter::*key) const {
    const auto found = std::ranges::find(parameters, wanted, key);
    return found == parameters.end() ? -1 : static_cast<int>(found - parameters.begin());
  }
};

// Never destroyed, since programs call OpenCL while they exit.
inline const std::vector<FunctionRecord>& all_functions() {
  static const auto& functions = *new std::vector<FunctionRecord>{
#define FUNCTION(name, since, scope, feature, counts, ...) \
  {Function::name, #name, since, Scope::scope, Feature::feature, counts, {__VA_ARGS__}},
#include "opencl/extension_functions.def"
#include "opencl/functions.def"
#undef FUNCTION
  };
  return functions;
}

// Null for a name that the record does not have.
inline const FunctionRecord* find_function(std::string_view name) {
  const auto found = std::ranges::find(all_functions(), name, &FunctionRecord::name);
  return found == all_functions().end() ? nullptr : &*found;
}

}  // namespace clcompat::record
