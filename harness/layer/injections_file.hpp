// Reads a file of injections.
#pragma once

#include <string>
#include <vector>

#include "layer/remote.hpp"

namespace clcompat::layer {

// Throws a message that names the file and the place.
std::vector<Injection> read_injections(const std::string& path);

}  // namespace clcompat::layer
