// Buffers and pipes: creation, transfers and mappings.
#include "wrapper.hpp"

namespace clcompat::adapter::clhpp {
namespace {

// Releases from 2023 on have a constructor that takes properties.
template <class Buffer>
constexpr bool takes_properties = std::is_constructible_v<Buffer, cl::Context, std::vector<cl_mem_properties>,
                                                          cl_mem_flags, std::size_t, void*, cl_int*>;

template <class Buffer = cl::Buffer>
Buffer buffer_with_properties(const cl::Context& context, cl_mem_flags flags, std::size_t size, void* host) {
  if constexpr (takes_properties<Buffer>) {
    return CHECKED(Buffer, context, std::vector<cl_mem_properties>(), flags, size, host);
  } else {
    throw BadRequest("this form is not offered");
  }
}

cl::Buffer buffer_from_range(const cl::Context& context, cl_mem_flags flags, const HostMemory& host) {
  const bool read_only = (flags & CL_MEM_READ_ONLY) != 0;
  const bool use_host = (flags & CL_MEM_USE_HOST_PTR) != 0;
  const cl_mem_flags others = flags & ~(read_only ? CL_MEM_READ_ONLY : CL_MEM_READ_WRITE);
  if (others != CL_MEM_USE_HOST_PTR && others != CL_MEM_COPY_HOST_PTR) {
    throw Unsupported{"a buffer from iterators is read-only or not, and uses or copies them"};
  }
  return CHECKED(cl::Buffer, context, host.begin(), host.end(), read_only, use_host);
}

void create_buffer(const Request& request) {
  const auto& context = get<cl::Context>(request, "context");
  const cl_mem_flags flags = request.number("flags");
  const auto host = HostMemory::given(request, (flags & CL_MEM_USE_HOST_PTR) != 0);
  if (request.in_form("from_host")) {
    store(request, buffer_from_range(context, flags, host));
  } else if (request.in_form("with_properties")) {
    store(request, buffer_with_properties(context, flags, request.number("size"), host.data()));
  } else {
    store(request, CHECKED(cl::Buffer, context, flags, request.number("size"), host.data()));
  }
}

void create_sub_buffer(const Request& request) {
  const cl_buffer_region region{request.number("origin"), request.number("size")};
  store(request, CHECKED(get<cl::Buffer>(request, "buffer").createSubBuffer, request.number_or_zero("flags"),
                         CL_BUFFER_CREATE_TYPE_REGION, &region));
}

const cl::CommandQueue& queue_for_copy(const Request& request) {
  if (request.number("offset") != 0 || !request.flag("blocking") || !request.numbers("wait").empty() ||
      request.has("event")) {
    throw Unsupported{"cl::copy blocks, starts at offset 0 and has no events"};
  }
  return get<cl::CommandQueue>(request, "queue");
}

void write_buffer(const Request& request) {
  auto& buffer = get<cl::Buffer>(request, "buffer");
  const bool blocking = request.flag("blocking");
  const auto host = HostMemory::given(request, !blocking);
  if (request.in_form("range")) return check(cl::copy(queue_for_copy(request), host.begin(), host.end(), buffer));
  ENQUEUE(enqueueWriteBuffer, buffer, blocking, request.number("offset"), host.size(), host.data());
}

Value read_buffer(const Request& request) {
  const auto& buffer = get<cl::Buffer>(request, "buffer");
  const auto host = HostMemory::for_read(request);
  if (request.in_form("range")) {
    check(cl::copy(queue_for_copy(request), buffer, host.begin(), host.end()));
  } else {
    ENQUEUE(enqueueReadBuffer, buffer, request.flag("blocking"), request.number("offset"), host.size(), host.data());
  }
  return host.read_result(request);
}

void copy_buffer(const Request& request) {
  ENQUEUE(enqueueCopyBuffer, get<cl::Buffer>(request, "source"), get<cl::Buffer>(request, "target"),
          request.number("source_offset"), request.number("target_offset"), request.number("size"));
}

void fill_buffer(const Request& request) {
  with_pattern(request, [&](auto pattern) {
    ENQUEUE(enqueueFillBuffer, get<cl::Buffer>(request, "buffer"), pattern, request.number("offset"),
            request.number("size"));
  });
}

#define ENQUEUE_RECT(method, host)                                                                          \
  ENQUEUE(method, get<cl::Buffer>(request, "buffer"), CL_TRUE, request.triple("buffer_origin"),             \
          request.triple("host_origin"), request.triple("region"), request.numbers("buffer_pitches", 2)[0], \
          request.numbers("buffer_pitches", 2)[1], request.numbers("host_pitches", 2)[0],                   \
          request.numbers("host_pitches", 2)[1], (host).data())

void write_rect(const Request& request) {
  const auto host = HostMemory::given(request);
  ENQUEUE_RECT(enqueueWriteBufferRect, host);
}

Value read_rect(const Request& request) {
  const auto host = HostMemory::given(request);
  ENQUEUE_RECT(enqueueReadBufferRect, host);
  return host.bytes();
}

void copy_rect(const Request& request) {
  const auto from = request.numbers("source_pitches", 2);
  const auto to = request.numbers("target_pitches", 2);
  ENQUEUE(enqueueCopyBufferRect, get<cl::Buffer>(request, "source"), get<cl::Buffer>(request, "target"),
          request.triple("source_origin"), request.triple("target_origin"), request.triple("region"), from[0], from[1],
          to[0], to[1]);
}

Value map_buffer(const Request& request) {
  Command command(request);
  void* const address =
      CHECKED(command.queue.enqueueMapBuffer, get<cl::Buffer>(request, "buffer"), CL_TRUE, request.number("flags"),
              request.number("offset"), request.number("size"), command.wait(), command.event());
  command.conclude(CL_SUCCESS);
  return store_mapping(request, address, request.number("buffer"));
}

void unmap(const Request& request) {
  const auto& mapping = get<Mapping>(request, "mapping");
  if (find<Allocation>(mapping.owner) != nullptr) {
    ENQUEUE(enqueueUnmapSVM, mapping.address);
  } else {
    ENQUEUE(enqueueUnmapMemObject, memory_at(mapping.owner), mapping.address);
  }
  forget(request.number("mapping"));
}

void migrate(const Request& request) {
  std::vector<cl::Memory> buffers;
  for (const Id id : request.numbers("buffers")) buffers.push_back(memory_at(id));
  ENQUEUE(enqueueMigrateMemObjects, buffers, request.number("flags"));
}

void create_pipe(const Request& request) {
  store(request,
        CHECKED(cl::Pipe, get<cl::Context>(request, "context"), request.uint("packet_size"), request.uint("packets")));
}

void on_destruction(const Request& request) {
  const auto destroyed = [](cl_mem /*buffer*/, void* tag) { record_callback(tag); };
  check(memory_at(request.number("buffer")).setDestructorCallback(destroyed, callback_tag(request)));
}

}  // namespace

void offer_buffers(Adapter& adapter) {
  if (takes_properties<cl::Buffer>) {
    adapter.offer("create_buffer", create_buffer, {"from_host", "with_properties"});
  } else {
    adapter.offer("create_buffer", create_buffer, {"from_host"});
    adapter.lack({"create_buffer/with_properties"});
  }
  adapter.offer("create_sub_buffer", create_sub_buffer);
  adapter.offer("write_buffer", write_buffer, {"range"});
  adapter.offer("read_buffer", read_buffer, {"range"});
  adapter.offer("copy_buffer", copy_buffer);
  adapter.offer("fill_buffer", fill_buffer);
  adapter.offer("write_rect", write_rect);
  adapter.offer("read_rect", read_rect);
  adapter.offer("copy_rect", copy_rect);
  adapter.offer("map_buffer", map_buffer);
  adapter.offer("unmap", unmap);
  adapter.offer("migrate", migrate);
  adapter.offer("create_pipe", create_pipe);
  adapter.offer("on_destruction", on_destruction);
}

}  // namespace clcompat::adapter::clhpp
