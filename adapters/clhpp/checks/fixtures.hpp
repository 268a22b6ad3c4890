// What the checks of opencl.hpp find ready.
#pragma once

#define CL_HPP_TARGET_OPENCL_VERSION 300
#define CL_HPP_MINIMUM_OPENCL_VERSION 100
#define CL_HPP_ENABLE_EXCEPTIONS
#include <CL/opencl.hpp>

#include "check.hpp"

namespace checks {

cl::Platform platform();
cl::Device device();
// Shared by all checks.
cl::Context& context();
cl::CommandQueue& queue();

}  // namespace checks
