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
