// Platforms, devices, contexts and queues.
#include "wrapper.hpp"

namespace clcompat::adapter::boost_compute {
namespace {

compute::platform& platform_of(const Request& request) { return get<compute::platform>(request, "platform"); }

Value list_platforms(const Request& /*request*/) {
  return list_of(compute::system::platforms(), [](const compute::platform& platform) { return platform.name(); });
}

void open_platform(const Request& request) { store(request, compute::system::platforms().at(request.number("index"))); }

Value list_devices(const Request& request) {
  return list_of(request.in_form("all_platforms") ? compute::system::devices()
                                                  : platform_of(request).devices(request.number("type")),
                 [](const compute::device& device) { return device.name(); });
}

void open_device(const Request& request) {
  store(request, std::move(platform_of(request).devices().at(request.number("index"))));
}

Value create_sub_devices(const Request& request) {
  auto parts = get<compute::device>(request, "device").partition_equally(request.number("units"));
  store(request, std::move(parts.at(0)));
  return parts.size();
}

void create_context(const Request& request) {
  const auto ids = request.numbers("devices");
  store(request, ids.size() == 1 ? compute::context(get<compute::device>(ids[0]))
                                 : compute::context(get_all<compute::device>(request, "devices")));
}

void create_queue(const Request& request) {
  store(request, compute::command_queue(get<compute::context>(request, "context"),
                                        get<compute::device>(request, "device"), request.number("properties")));
}

void flush(const Request& request) { queue_of(request).flush(); }
void finish(const Request& request) { queue_of(request).finish(); }
Value host_timer(const Request& request) { return get<compute::device>(request, "device").get_host_timer(); }
void unload_compiler(const Request& request) { platform_of(request).unload_compiler(); }

}  // namespace

void offer_devices(Adapter& adapter) {
  adapter.offer("list_platforms", list_platforms);
  adapter.offer("open_platform", open_platform);
  adapter.offer("list_devices", list_devices, {"all_platforms"});
  adapter.offer("open_device", open_device);
  adapter.offer("create_sub_devices", create_sub_devices);
  adapter.offer("create_context", create_context);
  adapter.offer("create_queue", create_queue);
  adapter.offer("flush", flush);
  adapter.offer("finish", finish);
  adapter.offer("host_timer", host_timer);
  adapter.offer("unload_compiler", unload_compiler);
}

}  // namespace clcompat::adapter::boost_compute
