// compile_header, for header-only wrappers. header_only.cmake says which compiler and headers it uses.
#pragma once

#include <string>
#include <vector>

namespace clcompat::adapter {

// The wrapper's release, or else a fingerprint of its headers.
std::string header_version();

// Compiles a file that includes `header` with `macros` ("NAME=VALUE") defined, and throws a Failure with the first
// errors. That is slow and the same on every device, so the verdict is kept under CLCOMPAT_CACHE.
void check_header(const std::string& header, const std::vector<std::string>& macros);

}  // namespace clcompat::adapter
