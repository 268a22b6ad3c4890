#include "layer/pose/pose.hpp"

#include "layer/driver.hpp"
#include "layer/pose/profile.hpp"

namespace clcompat::layer {
namespace {

// Every device is a GPU now: asking for one finds them all, and asking for another type finds none.
void find_posed_gpus(Invocation& call) {
  constexpr Word other_types = CL_DEVICE_TYPE_CPU | CL_DEVICE_TYPE_ACCELERATOR | CL_DEVICE_TYPE_CUSTOM;
  constexpr Word all_types = other_types | CL_DEVICE_TYPE_GPU | CL_DEVICE_TYPE_DEFAULT;
  const Word type = call.get("device_type");
  if (type == 0 || (type & ~all_types) != 0) return to_driver(call);
  if ((type & ~other_types) == 0) {
    if (call.has("num_devices") && call.get("num_devices") != 0) *call.get<cl_uint*>("num_devices") = 0;
    return call.refuse(CL_DEVICE_NOT_FOUND);
  }
  call.set("device_type", (type & CL_DEVICE_TYPE_GPU) != 0 ? CL_DEVICE_TYPE_ALL : CL_DEVICE_TYPE_DEFAULT);
  to_driver(call);
}

void list_no_image_formats(Invocation& call) {
  if (call.get("context") == 0) return to_driver(call);
  if (auto* count = call.get<cl_uint*>("num_image_formats")) *count = 0;
}

}  // namespace

void pose(Invocation& call) {
  if (call.too_new != 0) return call.refuse(CL_INVALID_OPERATION);
  // An extension brings its function to any version.
  if (!profile().posing || call.address != 0) return to_driver(call);
  if (const cl_int status = refusal(call); status != CL_SUCCESS) return call.refuse(status);
  switch (call.entry.function) {
    case Function::clGetPlatformInfo:
    case Function::clGetDeviceInfo:
    case Function::clGetKernelWorkGroupInfo: {
      const auto answer = posed_answer(call);
      return answer ? call.answer(*answer) : to_driver(call);
    }
    case Function::clGetDeviceIDs:
    case Function::clCreateContextFromType:
      return profile().gpu ? find_posed_gpus(call) : to_driver(call);
    case Function::clGetSupportedImageFormats:
      return profile().lacks(Feature::images) ? list_no_image_formats(call) : to_driver(call);
    case Function::clEnqueueNDRangeKernel:
      return posed_launch(call);
    default:
      return to_driver(call);
  }
}

}  // namespace clcompat::layer
