// Checks that an adapter's folder holds in the wrapper's own language. Their program makes the comparisons, and this
// judges those, and the calls that it made.
#pragma once

#include <filesystem>

namespace clcompat {

// Adds the tests that the file lists, with their program. clcompat writes it, in wrappers/own_checks.py.
void add_own_checks(const std::filesystem::path& listing);

}  // namespace clcompat
