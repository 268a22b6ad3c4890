// Platforms, devices, contexts and queues.
#include <algorithm>
#include <array>

#include "control.hpp"

namespace clcompat::adapter::control {
namespace {

int platform_version(cl_platform_id platform) {
  return parse_version(ASK_TEXT(clGetPlatformInfo, platform, CL_PLATFORM_VERSION));
}

std::vector<cl_platform_id> all_platforms() {
  cl_uint count = 0;
  CALL(clGetPlatformIDs, 0, nullptr, &count);
  std::vector<cl_platform_id> platforms(count);
  if (count != 0) CALL(clGetPlatformIDs, count, platforms.data(), nullptr);
  return platforms;
}

std::vector<cl_device_id> devices_of(const Request& request, cl_device_type type) {
  auto* const platform = raw<cl_platform_id>(request, "platform");
  cl_uint count = 0;
  CALL(clGetDeviceIDs, platform, type, 0, nullptr, &count);
  std::vector<cl_device_id> devices(count);
  if (count != 0) CALL(clGetDeviceIDs, platform, type, count, devices.data(), nullptr);
  return devices;
}

Value list_platforms(const Request& /*request*/) {
  return list_of(all_platforms(),
                 [](auto platform) { return ASK_TEXT(clGetPlatformInfo, platform, CL_PLATFORM_NAME); });
}

void open_platform(const Request& request) {
  store(request, Handle{Kind::platform, all_platforms().at(request.number("index"))});
}

Value list_devices(const Request& request) {
  return list_of(devices_of(request, request.number("type")),
                 [](auto device) { return ASK_TEXT(clGetDeviceInfo, device, CL_DEVICE_NAME); });
}

void open_device(const Request& request) {
  store(request, Handle{Kind::root_device, devices_of(request, CL_DEVICE_TYPE_ALL).at(request.number("index"))});
}

Value create_sub_devices(const Request& request) {
  auto* const device = raw<cl_device_id>(request, "device");
  const std::array<cl_device_partition_property, 3> equally{CL_DEVICE_PARTITION_EQUALLY, request.integer("units"), 0};
  cl_uint count = 0;
  CALL(clCreateSubDevices, device, equally.data(), 0, nullptr, &count);
  std::vector<cl_device_id> parts(count);
  CALL(clCreateSubDevices, device, equally.data(), count, parts.data(), nullptr);
  store(request, Handle{Kind::counted_device, parts.at(0)});
  for (cl_uint index = 1; index < count; ++index) Handle{Kind::counted_device, parts[index]}.discard();
  return count;
}

void create_context(const Request& request) {
  const std::array<cl_context_properties, 3> properties{
      CL_CONTEXT_PLATFORM, reinterpret_cast<cl_context_properties>(raw<cl_platform_id>(request, "platform")), 0};
  if (request.in_form("from_type")) {
    store(request,
          CREATE(context, clCreateContextFromType, properties.data(), request.number("type"), nullptr, nullptr));
    return;
  }
  const auto devices = raw_list<cl_device_id>(request, "devices");
  store(request,
        CREATE(context, clCreateContext, properties.data(), devices.count(), devices.data(), nullptr, nullptr));
}

void create_queue(const Request& request) {
  auto* const context = raw<cl_context>(request, "context");
  auto* const device = raw<cl_device_id>(request, "device");
  const auto bits = request.number("properties");
  const std::array<cl_queue_properties, 3> properties{CL_QUEUE_PROPERTIES, bits, 0};
  store(request, version_of(device) >= 200
                     ? CREATE(queue, clCreateCommandQueueWithProperties, context, device, properties.data())
                     : CREATE(queue, clCreateCommandQueue, context, device, bits));
}

void flush(const Request& request) { CALL(clFlush, raw<cl_command_queue>(request, "queue")); }
void finish(const Request& request) { CALL(clFinish, raw<cl_command_queue>(request, "queue")); }

Value host_timer(const Request& request) {
  cl_ulong nanoseconds = 0;
  CALL(clGetHostTimer, raw<cl_device_id>(request, "device"), &nanoseconds);
  return nanoseconds;
}

void unload_compiler(const Request& request) {
  auto* const platform = raw<cl_platform_id>(request, "platform");
  if (platform_version(platform) >= 120) {
    CALL(clUnloadPlatformCompiler, platform);
  } else {
    CALL(clUnloadCompiler);
  }
}

// Through the extension cl_loader_info, which older headers do not declare.
Value describe_loader(const Request& /*request*/) {
  constexpr cl_uint loader_version = 2;
  constexpr cl_uint loader_name = 3;
  const auto clGetICDLoaderInfoOCLICD = reinterpret_cast<cl_int (*)(cl_uint, std::size_t, void*, std::size_t*)>(
      clGetExtensionFunctionAddress("clGetICDLoaderInfoOCLICD"));
  if (clGetICDLoaderInfoOCLICD == nullptr) throw Unsupported{"this loader does not describe itself"};
  return Value::record({{"name", ASK_TEXT(clGetICDLoaderInfoOCLICD, loader_name)},
                        {"version", ASK_TEXT(clGetICDLoaderInfoOCLICD, loader_version)}});
}

}  // namespace

int version_of(cl_device_id device) {
  return std::min(parse_version(ASK_TEXT(clGetDeviceInfo, device, CL_DEVICE_VERSION)),
                  platform_version(ASK(cl_platform_id, clGetDeviceInfo, device, CL_DEVICE_PLATFORM)));
}

int version_of(cl_context context) {
  const auto devices = ASK_LIST(cl_device_id, clGetContextInfo, context, CL_CONTEXT_DEVICES);
  int lowest = CL_TARGET_OPENCL_VERSION;
  for (auto* const device : devices) lowest = std::min(lowest, version_of(device));
  return lowest;
}

int version_of(cl_command_queue queue) {
  return version_of(ASK(cl_device_id, clGetCommandQueueInfo, queue, CL_QUEUE_DEVICE));
}

void offer_devices(Adapter& adapter) {
  adapter.offer("list_platforms", list_platforms);
  adapter.offer("open_platform", open_platform);
  adapter.offer("list_devices", list_devices);
  adapter.offer("open_device", open_device);
  adapter.offer("create_sub_devices", create_sub_devices);
  adapter.offer("create_context", create_context, {"from_type"});
  adapter.offer("create_queue", create_queue);
  adapter.offer("flush", flush);
  adapter.offer("finish", finish);
  adapter.offer("host_timer", host_timer);
  adapter.offer("unload_compiler", unload_compiler);
  adapter.offer("describe_loader", describe_loader);
}

}  // namespace clcompat::adapter::control
