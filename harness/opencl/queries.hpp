// The queries of spec/opencl/queries.toml that get_info carries.
#pragma once

#include <CL/cl.h>

#include <string_view>
#include <vector>

namespace clcompat {

struct Query {
  std::string_view function;
  std::string_view name;
  cl_uint code;
  std::string_view type;  // as the protocol names it
  int since;              // 120 for OpenCL 1.2
};

inline const std::vector<Query>& all_queries() {
  // Never destroyed, since programs call OpenCL while they exit.
  static const auto& queries = *new std::vector<Query>{
#define QUERY(function, name, type, since) {#function, #name, name, #type, since},
#include "opencl/queries.def"
#undef QUERY
  };
  return queries;
}

// Null for a code that core OpenCL does not define.
inline const Query* find_query(cl_uint code) {
  for (const auto& query : all_queries()) {
    if (query.code == code) return &query;
  }
  return nullptr;
}

// These two kinds may have any value, so a wrapper must hand on whatever the driver answers.
inline bool is_wide_amount(const Query& query) {
  const bool amount =
      query.type == "size" || query.name.ends_with("_SIZE") || query.function == "clGetEventProfilingInfo";
  return amount && (query.type == "size" || query.type == "ulong");
}

inline bool is_free_text(const Query& query) {
  return query.code == CL_PLATFORM_VENDOR || query.code == CL_DEVICE_VENDOR || query.code == CL_DRIVER_VERSION ||
         query.code == CL_PROGRAM_BUILD_LOG;
}

}  // namespace clcompat
