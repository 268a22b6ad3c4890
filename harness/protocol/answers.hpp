// The answers to OpenCL's queries: their C++ types, and their values in the protocol.
#pragma once

#include <CL/cl.h>

#include <array>
#include <cstring>
#include <span>
#include <string>
#include <type_traits>
#include <vector>

#include "opencl/versions.hpp"
#include "protocol/adapter.hpp"

namespace clcompat::adapter {

template <std::integral Number>
Value value_of(Number number) {
  return number;
}

inline Value value_of(const std::string& text) { return text; }
inline Value value_of(const void* pointer) { return Value::address(pointer); }

inline Value value_of(const cl_image_format& format) {
  return Value::pair(format.image_channel_order, format.image_channel_data_type);
}

inline Value value_of(const cl_name_version& item) {
  return Value::pair(std::string(item.name, strnlen(item.name, sizeof item.name)), item.version);
}

// An object that gives its handle when called.
template <class Object>
auto value_of(const Object& object) -> decltype(Value::address(object())) {
  return Value::address(object());
}

template <class T>
Value value_of(const std::vector<T>& items) {
  return list_of(items, [](const T& item) { return value_of(item); });
}

template <std::size_t count>
Value value_of(const std::array<std::size_t, count>& sizes) {
  return list_of(sizes);
}

// Returns `ask(T())` for the type T that holds the answer to a get_info request.
template <class Ask>
Value with_answer_type(const Request& request, Ask ask) {
  const auto type = request.text("type");
  if (type == "uint" || type == "bool") return ask(cl_uint());
  if (type == "int") return ask(cl_int());
  if (type == "ulong") return ask(cl_ulong());
  if (type == "size") return ask(std::size_t());
  if (type == "string") return ask(std::string());
  if (type == "handle" || type == "pointer") return ask(static_cast<void*>(nullptr));
  if (type == "sizes") return ask(std::vector<std::size_t>());
  if (type == "ulongs") return ask(std::vector<cl_ulong>());
  if (type == "handles") return ask(std::vector<void*>());
  if (type == "name_versions") return ask(std::vector<cl_name_version>());
  if (type == "image_format") return ask(cl_image_format());
  throw BadRequest("unknown type of answer " + type);
}

// The handle in an answer: the first of a list, or null.
template <class T>
void* handle_in(const T& answer) {
  if constexpr (std::is_pointer_v<T>) {
    return answer;
  } else if constexpr (requires { answer.front(); }) {
    return answer.empty() ? nullptr : handle_in(answer.front());
  } else {
    return nullptr;
  }
}

// Calls `keep` with a handle that the request's query answered, cast to its own type.
template <class Keep>
void with_handle_type(const Request& request, void* handle, Keep keep) {
  switch (request.uint("code")) {
#define HANDLE_QUERY(name, Handle) \
  case name:                       \
    return keep(static_cast<Handle>(handle));
#include "opencl/handle_queries.def"
#undef HANDLE_QUERY
    default:
      throw BadRequest("this query returns no object");
  }
}

// A wrapper's two ways to answer one query of opencl/queries.def. The first serves every query of its function.
struct QueryRoute {
  const char* function;
  cl_uint code;
  Adapter::Query at_run_time;
  Adapter::Query by_name;
};

inline Value route_query(std::span<const QueryRoute> routes, const Request& request) {
  const auto function = request.text("function");
  const auto code = request.uint("code");
  const bool named = request.in_form("named");
  for (const auto& route : routes) {
    if ((!named || route.code == code) && function == route.function) {
      return named ? route.by_name(request) : route.at_run_time(request);
    }
  }
  if (named) throw Unsupported{"no accessor for this query"};
  throw BadRequest("unknown query function " + function);
}

inline int parse_version(const std::string& text) { return version_in(text, 100); }

}  // namespace clcompat::adapter
