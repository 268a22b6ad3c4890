// Reading, writing, copying, filling and mapping buffers.
#include <boost/compute/algorithm/copy.hpp>
#include <boost/compute/algorithm/fill.hpp>

#include "wrapper.hpp"

namespace clcompat::adapter::boost_compute {
namespace {

// The integer at the request's `offset`, and `further` bytes on.
compute::buffer_iterator<std::int32_t> position(const Request& request, std::size_t further = 0) {
  return compute::make_buffer_iterator<std::int32_t>(buffer_at(request, "buffer"),
                                                     (request.number("offset") + further) / sizeof(std::int32_t));
}

// Only the asynchronous copy gives an event.
template <class Source, class Target>
void copy_range(const Request& request, Source first, Source last, Target target) {
  const bool blocking = request.flag("blocking");
  if (blocking && !request.has("event")) {
    compute::copy(first, last, target, queue_of(request), events_at(request, "wait"));
    return;
  }
  const auto future = compute::copy_async(first, last, target, queue_of(request), events_at(request, "wait"));
  if (blocking) future.wait();
  keep_event(request, future.get_event());
}

void write_buffer(const Request& request) {
  const bool blocking = request.flag("blocking");
  const auto host = HostMemory::given(request, !blocking);
  if (request.in_form("range")) {
    copy_range(request, host.begin(), host.end(), position(request));
  } else if (blocking) {
    ENQUEUE(enqueue_write_buffer, buffer_at(request, "buffer"), request.number("offset"), host.size(), host.data());
  } else {
    ENQUEUE(enqueue_write_buffer_async, buffer_at(request, "buffer"), request.number("offset"), host.size(),
            host.data());
  }
}

Value read_buffer(const Request& request) {
  const auto host = HostMemory::for_read(request);
  if (request.in_form("range")) {
    copy_range(request, position(request), position(request, host.size()), host.begin());
  } else if (request.flag("blocking")) {
    ENQUEUE(enqueue_read_buffer, buffer_at(request, "buffer"), request.number("offset"), host.size(), host.data());
  } else {
    ENQUEUE(enqueue_read_buffer_async, buffer_at(request, "buffer"), request.number("offset"), host.size(),
            host.data());
  }
  return host.read_result(request);
}

void copy_buffer(const Request& request) {
  ENQUEUE(enqueue_copy_buffer, buffer_at(request, "source"), buffer_at(request, "target"),
          request.number("source_offset"), request.number("target_offset"), request.number("size"));
}

void fill_range(const Request& request, const Bytes& pattern) {
  if (!request.numbers("wait").empty()) throw Unsupported{"fill() takes no wait list"};
  const auto value = bytes_as<std::int32_t>(pattern);
  const auto first = position(request);
  const auto last = position(request, request.number("size"));
  if (request.has("event"))
    return keep_event(request, compute::fill_async(first, last, value, queue_of(request)).get_event());
  compute::fill(first, last, value, queue_of(request));
}

void fill_buffer(const Request& request) {
  const auto pattern = request.bytes("pattern");
  if (request.in_form("range")) return fill_range(request, pattern);
  ENQUEUE(enqueue_fill_buffer, buffer_at(request, "buffer"), pattern.data(), pattern.size(), request.number("offset"),
          request.number("size"));
}

#define ENQUEUE_RECT(method, host)                                                          \
  ENQUEUE(method, buffer_at(request, "buffer"), request.triple("buffer_origin").data(),     \
          request.triple("host_origin").data(), request.triple("region").data(),            \
          request.numbers("buffer_pitches", 2)[0], request.numbers("buffer_pitches", 2)[1], \
          request.numbers("host_pitches", 2)[0], request.numbers("host_pitches", 2)[1], (host).data())

void write_rect(const Request& request) {
  const auto host = HostMemory::given(request);
  ENQUEUE_RECT(enqueue_write_buffer_rect, host);
}

Value read_rect(const Request& request) {
  const auto host = HostMemory::given(request);
  ENQUEUE_RECT(enqueue_read_buffer_rect, host);
  return host.bytes();
}

void copy_rect(const Request& request) {
  const auto from = request.numbers("source_pitches", 2);
  const auto to = request.numbers("target_pitches", 2);
  ENQUEUE(enqueue_copy_buffer_rect, buffer_at(request, "source"), buffer_at(request, "target"),
          request.triple("source_origin").data(), request.triple("target_origin").data(),
          request.triple("region").data(), from[0], from[1], to[0], to[1]);
}

Value map_buffer(const Request& request) {
  compute::event event;
  void* const address = queue_of(request).enqueue_map_buffer(buffer_at(request, "buffer"), request.number("flags"),
                                                             request.number("offset"), request.number("size"), event,
                                                             events_at(request, "wait"));
  keep_event(request, std::move(event));
  return store_mapping(request, address, request.number("buffer"));
}

void unmap(const Request& request) {
  const auto& mapping = get<Mapping>(request, "mapping");
  if (find<Allocation>(mapping.owner) != nullptr) {
    ENQUEUE(enqueue_svm_unmap, mapping.address);
  } else {
    ENQUEUE(enqueue_unmap_buffer, buffer_at(mapping.owner), mapping.address);
  }
  forget(request.number("mapping"));
}

void migrate(const Request& request) {
  std::vector<cl_mem> buffers;
  for (const Id id : request.numbers("buffers")) buffers.push_back(memory_at(id).get());
  ENQUEUE(enqueue_migrate_memory_objects, static_cast<cl_uint>(buffers.size()), buffers.data(),
          request.number("flags"));
}

}  // namespace

void offer_transfers(Adapter& adapter) {
  adapter.offer("write_buffer", write_buffer, {"range"});
  adapter.offer("read_buffer", read_buffer, {"range"});
  adapter.offer("copy_buffer", copy_buffer);
  adapter.offer("fill_buffer", fill_buffer, {"range"});
  adapter.offer("write_rect", write_rect);
  adapter.offer("read_rect", read_rect);
  adapter.offer("copy_rect", copy_rect);
  adapter.offer("map_buffer", map_buffer);
  adapter.offer("unmap", unmap);
  adapter.offer("migrate", migrate);
}

}  // namespace clcompat::adapter::boost_compute
