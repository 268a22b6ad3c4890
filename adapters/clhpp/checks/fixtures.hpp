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
// Makes the above the defaults, with a queue of its own. A check that wants other defaults needs a fresh process.
cl::CommandQueue& default_queue();

// Skips the check unless the device has `what`.
void device_needs(bool present, const std::string& what);

// Each work-item of `place` stores 100 * its index + (with_group ? its group's size : 0). `add` adds to each element.
inline constexpr const char* shared_source = R"(
  kernel void place(global int* out, int with_group) {
    out[get_global_id(0)] = 100 * get_global_id(0) + (with_group ? get_local_size(0) : 0);
  }
  kernel void add(global int* numbers, int amount) { numbers[get_global_id(0)] += amount; })";
cl::Program& shared_program();

}  // namespace checks
