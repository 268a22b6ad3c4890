// Buffers and pipes: creation, transfers and mappings.
#include "control.hpp"

namespace clcompat::adapter::control {
namespace {

void create_buffer(const Request& request) {
  auto* const context = raw<cl_context>(request, "context");
  const auto flags = request.number("flags");
  const auto size = request.number("size");
  const auto host = HostMemory::given(request, (flags & CL_MEM_USE_HOST_PTR) != 0);
  store(request, request.in_form("with_properties")
                     ? CREATE(memory, clCreateBufferWithProperties, context, nullptr, flags, size, host.data())
                     : CREATE(memory, clCreateBuffer, context, flags, size, host.data()));
}

void create_sub_buffer(const Request& request) {
  const cl_buffer_region region{request.number("origin"), request.number("size")};
  store(request, CREATE(memory, clCreateSubBuffer, raw<cl_mem>(request, "buffer"), request.number_or_zero("flags"),
                        CL_BUFFER_CREATE_TYPE_REGION, &region));
}

void write_buffer(const Request& request) {
  const bool blocking = request.flag("blocking");
  const auto host = HostMemory::given(request, !blocking);
  ENQUEUE(clEnqueueWriteBuffer, raw<cl_mem>(request, "buffer"), blocking, request.number("offset"), host.size(),
          host.data());
}

Value read_buffer(const Request& request) {
  const auto host = HostMemory::for_read(request);
  ENQUEUE(clEnqueueReadBuffer, raw<cl_mem>(request, "buffer"), request.flag("blocking"), request.number("offset"),
          host.size(), host.data());
  return host.read_result(request);
}

void copy_buffer(const Request& request) {
  ENQUEUE(clEnqueueCopyBuffer, raw<cl_mem>(request, "source"), raw<cl_mem>(request, "target"),
          request.number("source_offset"), request.number("target_offset"), request.number("size"));
}

void fill_buffer(const Request& request) {
  const auto pattern = request.bytes("pattern");
  ENQUEUE(clEnqueueFillBuffer, raw<cl_mem>(request, "buffer"), pattern.data(), pattern.size(), request.number("offset"),
          request.number("size"));
}

#define ENQUEUE_RECT(routine, host)                                                                 \
  ENQUEUE(routine, raw<cl_mem>(request, "buffer"), CL_TRUE, request.triple("buffer_origin").data(), \
          request.triple("host_origin").data(), request.triple("region").data(),                    \
          request.numbers("buffer_pitches", 2)[0], request.numbers("buffer_pitches", 2)[1],         \
          request.numbers("host_pitches", 2)[0], request.numbers("host_pitches", 2)[1], (host).data())

void write_rect(const Request& request) {
  const auto host = HostMemory::given(request);
  ENQUEUE_RECT(clEnqueueWriteBufferRect, host);
}

Value read_rect(const Request& request) {
  const auto host = HostMemory::given(request);
  ENQUEUE_RECT(clEnqueueReadBufferRect, host);
  return host.bytes();
}

void copy_rect(const Request& request) {
  const auto source_pitches = request.numbers("source_pitches", 2);
  const auto target_pitches = request.numbers("target_pitches", 2);
  ENQUEUE(clEnqueueCopyBufferRect, raw<cl_mem>(request, "source"), raw<cl_mem>(request, "target"),
          request.triple("source_origin").data(), request.triple("target_origin").data(),
          request.triple("region").data(), source_pitches[0], source_pitches[1], target_pitches[0], target_pitches[1]);
}

Value map_buffer(const Request& request) {
  Command command(request);
  cl_int status = CL_SUCCESS;
  void* const address = clEnqueueMapBuffer(command.queue, raw<cl_mem>(request, "buffer"), CL_TRUE,
                                           request.number("flags"), request.number("offset"), request.number("size"),
                                           command.wait.count(), command.wait.data(), command.event(), &status);
  command.conclude(status, "clEnqueueMapBuffer");
  return store_mapping(request, address, request.number("buffer"));
}

void unmap(const Request& request) {
  const auto& mapping = get<Mapping>(request, "mapping");
  if (find<Allocation>(mapping.owner) != nullptr) {
    ENQUEUE(clEnqueueSVMUnmap, mapping.address);
  } else {
    ENQUEUE(clEnqueueUnmapMemObject, raw<cl_mem>(mapping.owner), mapping.address);
  }
  forget(request.number("mapping"));
}

void migrate(const Request& request) {
  const auto buffers = raw_list<cl_mem>(request, "buffers");
  ENQUEUE(clEnqueueMigrateMemObjects, buffers.count(), buffers.data(), request.number("flags"));
}

void create_pipe(const Request& request) {
  store(request, CREATE(memory, clCreatePipe, raw<cl_context>(request, "context"), 0, request.uint("packet_size"),
                        request.uint("packets"), nullptr));
}

void on_destruction(const Request& request) {
  const auto destroyed = [](cl_mem /*buffer*/, void* tag) { record_callback(tag); };
  CALL(clSetMemObjectDestructorCallback, raw<cl_mem>(request, "buffer"), destroyed, callback_tag(request));
}

}  // namespace

void offer_buffers(Adapter& adapter) {
  adapter.offer("create_buffer", create_buffer, {"with_properties"});
  adapter.offer("create_sub_buffer", create_sub_buffer);
  adapter.offer("write_buffer", write_buffer);
  adapter.offer("read_buffer", read_buffer);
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

}  // namespace clcompat::adapter::control
