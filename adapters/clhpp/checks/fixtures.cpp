#include "fixtures.hpp"

namespace checks {

cl::Platform platform() {
  std::vector<cl::Platform> platforms;
  cl::Platform::get(&platforms);
  return platforms.at(platform_index);
}

cl::Device device() {
  std::vector<cl::Device> devices;
  platform().getDevices(CL_DEVICE_TYPE_ALL, &devices);
  return devices.at(device_index);
}

cl::Context& context() {
  static cl::Context shared(device());
  return shared;
}

cl::CommandQueue& queue() {
  static cl::CommandQueue shared(context(), device());
  return shared;
}

cl::CommandQueue& default_queue() {
  static cl::CommandQueue shared(context(), device());
  cl::Device::setDefault(device());
  cl::Context::setDefault(context());
  cl::CommandQueue::setDefault(shared);
  return shared;
}

void device_needs(bool present, const std::string& what) {
  if (!present) throw Lacking{"the device has no " + what, "device"};
}

cl::Program& shared_program() {
  static cl::Program shared = [] {
    cl::Program program(context(), shared_source);
    program.build();
    return program;
  }();
  return shared;
}

std::optional<int> code_of_exception() {
  try {
    throw;
  } catch (const cl::Error& error) {
    return error.err();
  } catch (...) {
    return std::nullopt;
  }
}

}  // namespace checks
