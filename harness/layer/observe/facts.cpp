#include "layer/observe/facts.hpp"

#include <filesystem>

#include "layer/driver.hpp"
#include "layer/pose/pose.hpp"
#include "layer/pose/shortfalls.hpp"
#include "layer/too_new.hpp"

namespace clcompat::layer {
namespace {

using nlohmann::json;

// Both ocl-icd and the Khronos loader tell their name and version through this function.
std::string loader_identity() {
  constexpr cl_uint name = 3;
  constexpr cl_uint version = 2;
  Invocation lookup{entry_point(Function::clGetExtensionFunctionAddress), {to_word("clGetICDLoaderInfoOCLICD")}};
  to_driver(lookup);
  if (lookup.result == 0) return "";
  const auto ask = [&](cl_uint query) {
    std::array<char, 256> text{};
    from_word<cl_int (*)(cl_uint, size_t, void*, size_t*)>(lookup.result)(query, text.size() - 1, text.data(), nullptr);
    return std::string(text.data());
  };
  return ask(name) + " " + ask(version);
}

json device_facts(Word device) {
  const auto ask = [device](Word query) { return Answer(Function::clGetDeviceInfo, {device, query}, pose); };
  const Word platform = ask(CL_DEVICE_PLATFORM).number();
  const auto ask_platform = [platform](Word query) {
    return Answer(Function::clGetPlatformInfo, {platform, query}, pose).text();
  };
  json facts;
  facts["handle"] = device;
  facts["name"] = ask(CL_DEVICE_NAME).text();
  facts["version"] = ask(CL_DEVICE_VERSION).text();
  facts["language"] = ask(CL_DEVICE_OPENCL_C_VERSION).text();
  facts["driver"] = ask(CL_DRIVER_VERSION).text();
  facts["platform"] = ask_platform(CL_PLATFORM_NAME);
  facts["platform_version"] = ask_platform(CL_PLATFORM_VERSION);
  facts["group_size"] = ask(CL_DEVICE_MAX_WORK_GROUP_SIZE).number();
  facts["item_sizes"] = ask(CL_DEVICE_MAX_WORK_ITEM_SIZES).list();
  facts["local_memory"] = ask(CL_DEVICE_LOCAL_MEM_SIZE).number();
  facts["allocation"] = ask(CL_DEVICE_MAX_MEM_ALLOC_SIZE).number();
  facts["alignment"] = ask(CL_DEVICE_MEM_BASE_ADDR_ALIGN).number() / 8;
  facts["image_2d"] = {ask(CL_DEVICE_IMAGE2D_MAX_WIDTH).number(), ask(CL_DEVICE_IMAGE2D_MAX_HEIGHT).number()};
  facts["image_3d"] = {ask(CL_DEVICE_IMAGE3D_MAX_WIDTH).number(), ask(CL_DEVICE_IMAGE3D_MAX_HEIGHT).number(),
                       ask(CL_DEVICE_IMAGE3D_MAX_DEPTH).number()};
  facts["real_platform"] = Answer(Function::clGetPlatformInfo, {platform, CL_PLATFORM_NAME}).text();
  facts["real_driver"] = Answer(Function::clGetDeviceInfo, {device, CL_DRIVER_VERSION}).text();
  facts["vendor"] = ask(CL_DEVICE_VENDOR).text();
  facts["real_vendor"] = Answer(Function::clGetDeviceInfo, {device, CL_DEVICE_VENDOR}).text();
  facts["real_type"] = Answer(Function::clGetDeviceInfo, {device, CL_DEVICE_TYPE}).number();
  facts["extensions"] = ask(CL_DEVICE_EXTENSIONS).text();
  facts["address_bits"] = ask(CL_DEVICE_ADDRESS_BITS).number();
  facts["shortfalls"] = shortfalls(device);
  facts["loader"] = loader_identity();
  return facts;
}

json devices_facts(const std::vector<Word>& devices) {
  json facts;
  for (const Word device : devices) {
    if (device != 0) facts["devices"].push_back(device_facts(device));
  }
  return facts;
}

// Drivers owe these only to programs built with -cl-kernel-arg-info, but many always have them.
json parameter_facts(Word kernel, Word count) {
  auto parameters = json::array();
  if (is_too_new({entry_point(Function::clGetKernelArgInfo), {kernel}})) return parameters;
  for (Word index = 0; index < count; ++index) {
    const auto ask = [&](Word query) { return Answer(Function::clGetKernelArgInfo, {kernel, index, query}); };
    const auto type = ask(CL_KERNEL_ARG_TYPE_NAME).text();
    if (type.empty()) return json::array();
    const Word space = ask(CL_KERNEL_ARG_ADDRESS_QUALIFIER).number();
    const bool local = space == CL_KERNEL_ARG_ADDRESS_LOCAL;
    const bool constant = space == CL_KERNEL_ARG_ADDRESS_CONSTANT ||
                          (ask(CL_KERNEL_ARG_TYPE_QUALIFIER).number() & CL_KERNEL_ARG_TYPE_CONST) != 0;
    parameters.push_back((local ? "local " : "") + ((constant ? "const " : "") + type) + " " +
                         ask(CL_KERNEL_ARG_NAME).text());
  }
  return parameters;
}

json kernel_facts(Word kernel) {
  const auto ask = [kernel](Word query) { return Answer(Function::clGetKernelInfo, {kernel, query}); };
  const Word count = ask(CL_KERNEL_NUM_ARGS).number();
  json facts;
  facts["name"] = ask(CL_KERNEL_FUNCTION_NAME).text();
  facts["arguments"] = count;
  facts["parameters"] = parameter_facts(kernel, count);
  const Word program = ask(CL_KERNEL_PROGRAM).number();
  for (const Word device : Answer(Function::clGetProgramInfo, {program, CL_PROGRAM_DEVICES}).list()) {
    const Answer status(Function::clGetProgramBuildInfo, {program, device, CL_PROGRAM_BUILD_STATUS});
    if (status.number() != CL_BUILD_SUCCESS) continue;
    const auto on_device = [&](Word query) {
      return Answer(Function::clGetKernelWorkGroupInfo, {kernel, device, query}, pose);
    };
    facts["group_sizes"][std::to_string(device)] = on_device(CL_KERNEL_WORK_GROUP_SIZE).number();
    facts["required_size"] = on_device(CL_KERNEL_COMPILE_WORK_GROUP_SIZE).list();
  }
  return facts;
}

// The logs of the devices on which the program failed to build.
json log_facts(Word program) {
  json facts;
  if (program == 0) return facts;
  for (const Word device : Answer(Function::clGetProgramInfo, {program, CL_PROGRAM_DEVICES}).list()) {
    const auto ask = [&](Word query) { return Answer(Function::clGetProgramBuildInfo, {program, device, query}); };
    if (from_word<cl_int>(ask(CL_PROGRAM_BUILD_STATUS).number()) != CL_BUILD_ERROR) continue;
    facts["logs"].push_back(
        Answer(Function::clGetProgramBuildInfo, {program, device, CL_PROGRAM_BUILD_LOG}, pose).text());
  }
  return facts;
}

// A query fails alike when it is unknown and when its answer does not fit.
json query_facts(const Invocation& call) {
  const int at = call.entry.answer_at;
  // The second is a list of the caller's pointers, which the driver would write through.
  if (call.arguments[at] == 0 || call.get("param_name") == CL_PROGRAM_BINARIES) return {};
  const Answer answer(call.entry.function, std::span(call.arguments).first(at - 1), pose);
  json facts;
  if (answer.bytes().size() > call.arguments[at - 1]) facts["answer_size"] = answer.bytes().size();
  return facts;
}

json facts_about_failure(const Invocation& call) {
  if (call.too_new != 0) return devices_facts({device_of(call)});
  if (call.refused && call.entry.function != Function::clEnqueueNDRangeKernel) return {};
  json facts;
  switch (call.status) {
    case CL_BUILD_PROGRAM_FAILURE:
    case CL_INVALID_BUILD_OPTIONS:
    case CL_COMPILE_PROGRAM_FAILURE:
    case CL_INVALID_COMPILER_OPTIONS:
    case CL_INVALID_PROGRAM_EXECUTABLE:
      // The last is how a build that ran in the background is found to have failed.
      return log_facts(call.has("program") ? call.get("program") : 0);
    case CL_INVALID_VALUE:
      return call.entry.answer_at >= 0 ? query_facts(call) : json();
    case CL_LINK_PROGRAM_FAILURE:
      return log_facts(call.result);
    case CL_OUT_OF_RESOURCES:
      if (call.entry.function != Function::clEnqueueNDRangeKernel) return {};
      facts["local_memory"] =
          Answer(Function::clGetKernelWorkGroupInfo, {call.get("kernel"), device_of(call), CL_KERNEL_LOCAL_MEM_SIZE})
              .number();
      return facts;
    default:
      return {};
  }
}

}  // namespace

json facts_about(const Invocation& call, std::span<const Word> made) {
  if (call.status != CL_SUCCESS) return facts_about_failure(call);
  json facts;
  switch (call.entry.function) {
    case Function::clCreateContext:
    case Function::clCreateContextFromType:
      return devices_facts(Answer(Function::clGetContextInfo, {call.result, CL_CONTEXT_DEVICES}).list());
    case Function::clCreateProgramWithSource: {
      // Included files are looked for from here.
      std::error_code gone;
      facts["folder"] = std::filesystem::current_path(gone).string();
      return facts;
    }
    case Function::clCreateKernel:
    case Function::clCreateKernelsInProgram:
    case Function::clCloneKernel:
      for (const Word kernel : made) facts["kernels"].push_back(kernel_facts(kernel));
      return facts;
    default:
      return facts;
  }
}

}  // namespace clcompat::layer
