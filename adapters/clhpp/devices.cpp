// Platforms, devices, contexts and queues.
#include "wrapper.hpp"

namespace clcompat::adapter::clhpp {
namespace {

std::vector<cl::Platform> all_platforms() {
  std::vector<cl::Platform> platforms;
  check(cl::Platform::get(&platforms));
  return platforms;
}

std::vector<cl::Device> devices_of(const Request& request, cl_device_type type) {
  std::vector<cl::Device> devices;
  check(get<cl::Platform>(request, "platform").getDevices(type, &devices));
  return devices;
}

Value list_platforms(const Request& /*request*/) {
  return list_of(all_platforms(),
                 [](const cl::Platform& platform) { return CHECKED(platform.getInfo<CL_PLATFORM_NAME>); });
}

void open_platform(const Request& request) { store(request, all_platforms().at(request.number("index"))); }

Value list_devices(const Request& request) {
  return list_of(devices_of(request, request.number("type")),
                 [](const cl::Device& device) { return CHECKED(device.getInfo<CL_DEVICE_NAME>); });
}

void open_device(const Request& request) {
  store(request, std::move(devices_of(request, CL_DEVICE_TYPE_ALL).at(request.number("index"))));
}

Value create_sub_devices(const Request& request) {
  const std::array<cl_device_partition_property, 3> equally{CL_DEVICE_PARTITION_EQUALLY, request.integer("units"), 0};
  std::vector<cl::Device> parts;
  check(get<cl::Device>(request, "device").createSubDevices(equally.data(), &parts));
  store(request, std::move(parts.at(0)));
  return parts.size();
}

void create_context(const Request& request) {
  const std::array<cl_context_properties, 3> properties{
      CL_CONTEXT_PLATFORM, reinterpret_cast<cl_context_properties>(get<cl::Platform>(request, "platform")()), 0};
  if (request.in_form("from_type")) {
    store(request, CHECKED(cl::Context, request.number("type"), properties.data(), nullptr, nullptr));
  } else if (const auto ids = request.numbers("devices"); ids.size() == 1) {
    store(request, CHECKED(cl::Context, get<cl::Device>(ids[0]), properties.data(), nullptr, nullptr));
  } else {
    store(request, CHECKED(cl::Context, get_all<cl::Device>(request, "devices"), properties.data(), nullptr, nullptr));
  }
}

void create_queue(const Request& request) {
  const auto& context = get<cl::Context>(request, "context");
  const cl_command_queue_properties properties = request.number("properties");
  store(request, request.in_form("default_device")
                     ? CHECKED(cl::CommandQueue, context, properties)
                     : CHECKED(cl::CommandQueue, context, get<cl::Device>(request, "device"), properties));
}

void flush(const Request& request) { check(get<cl::CommandQueue>(request, "queue").flush()); }
void finish(const Request& request) { check(get<cl::CommandQueue>(request, "queue").finish()); }
Value host_timer(const Request& request) { return CHECKED(get<cl::Device>(request, "device").getHostTimer); }

// The wrapper binds the old call and the new one separately, and leaves the choice to its user.
void unload_compiler(const Request& request) {
  auto& platform = get<cl::Platform>(request, "platform");
  const int version = parse_version(CHECKED(platform.getInfo<CL_PLATFORM_VERSION>));
  check(version >= 120 ? platform.unloadCompiler() : cl::UnloadCompiler());
}

}  // namespace

void offer_devices(Adapter& adapter) {
  adapter.offer("list_platforms", list_platforms);
  adapter.offer("open_platform", open_platform);
  adapter.offer("list_devices", list_devices);
  adapter.offer("open_device", open_device);
  adapter.offer("create_sub_devices", create_sub_devices);
  adapter.offer("create_context", create_context, {"from_type"});
  adapter.offer("create_queue", create_queue, {"default_device"});
  adapter.offer("flush", flush);
  adapter.offer("finish", finish);
  adapter.offer("host_timer", host_timer);
  adapter.offer("unload_compiler", unload_compiler);
}

}  // namespace clcompat::adapter::clhpp
