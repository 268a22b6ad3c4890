#include "layer/too_new.hpp"

#include <algorithm>

#include "layer/driver.hpp"
#include "layer/pose/profile.hpp"

namespace clcompat::layer {
namespace {

int version_of_platform(Word platform) {
  if (platform == 0) return any_version;
  return version_in(Answer(Function::clGetPlatformInfo, {platform, CL_PLATFORM_VERSION}).text(), any_version);
}

int oldest_platform_version() {
  int oldest = any_version;
  for (const Word platform : all_platforms()) oldest = std::min(oldest, version_of_platform(platform));
  return oldest;
}

Word platform_of(const Invocation& call) {
  if (call.entry.parameters.front().kind == Kind::platform) return call.arguments[0];
  const Word device = device_of(call);
  return device == 0 ? 0 : Answer(Function::clGetDeviceInfo, {device, CL_DEVICE_PLATFORM}).number();
}

}  // namespace

bool is_too_new(const Invocation& call) {
  const int since = call.entry.since;
  if (since == 100) return false;
  if (since > (call.entry.scope == Scope::device ? profile().device_version : profile().platform_version)) return true;
  // Most calls suit every installed platform, which spares asking whose object this is.
  static const int oldest = oldest_platform_version();
  return since > oldest && since > version_of_platform(platform_of(call));
}

}  // namespace clcompat::layer
