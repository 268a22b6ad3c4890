// Making buffers, vectors and pipes.
#include <boost/compute/container/mapped_view.hpp>

#include "wrapper.hpp"

namespace clcompat::adapter::boost_compute {
namespace {

Vector vector_for(const Request& request, const compute::context& context, const HostMemory& host) {
  const cl_mem_flags flags = request.number("flags") | CL_MEM_READ_WRITE;
  if (flags != (CL_MEM_READ_WRITE | (request.has("data") ? CL_MEM_COPY_HOST_PTR : 0))) {
    throw Unsupported{"a vector takes no flags"};
  }
  if (!request.has("data"))
    return std::make_shared<Vector::element_type>(request.number("size") / sizeof(std::int32_t), context);
  compute::command_queue queue(context, context.get_device());
  auto vector = std::make_shared<Vector::element_type>(host.begin(), host.end(), queue);
  // A blocking write may still be under way, and the case cannot wait on a queue that it does not know.
  queue.finish();
  return vector;
}

void create_buffer(const Request& request) {
  const auto& context = get<compute::context>(request, "context");
  const cl_mem_flags flags = request.number("flags");
  const auto host = HostMemory::given(request, (flags & CL_MEM_USE_HOST_PTR) != 0);
  if (request.in_form("default")) {
    store(request, compute::buffer(context, request.number("size"), flags, host.data()));
  } else if (request.has("data") && flags == (CL_MEM_READ_WRITE | CL_MEM_USE_HOST_PTR)) {
    store(request, compute::mapped_view<std::int32_t>(host.begin(), host.end() - host.begin(), context).get_buffer());
  } else {
    store(request, vector_for(request, context, host));
  }
}

void create_sub_buffer(const Request& request) {
  // create_subbuffer() is not const, and a vector lends its buffer as const.
  auto& parent = const_cast<compute::buffer&>(buffer_at(request, "buffer"));
  store(request,
        parent.create_subbuffer(request.number_or_zero("flags"), request.number("origin"), request.number("size")));
}

void create_pipe(const Request& request) {
  store(request,
        compute::pipe(get<compute::context>(request, "context"), request.uint("packet_size"), request.uint("packets")));
}

void on_destruction(const Request& request) {
  const_cast<compute::memory_object&>(memory_at(request.number("buffer")))
      .set_destructor_callback([tag = callback_tag(request)] { record_callback(tag); });
}

}  // namespace

const compute::buffer& buffer_at(Id id) {
  const auto* vector = find<Vector>(id);
  return vector != nullptr ? (*vector)->get_buffer() : get<compute::buffer>(id);
}

const compute::memory_object& memory_at(Id id) {
  if (find<Vector>(id) != nullptr) return buffer_at(id);
  return get_as<compute::memory_object, compute::buffer, compute::image2d, compute::image3d, compute::pipe>(id);
}

void offer_buffers(Adapter& adapter) {
  adapter.offer("create_buffer", create_buffer, {"typed", "from_host"});
  adapter.offer("create_sub_buffer", create_sub_buffer);
  adapter.offer("create_pipe", create_pipe);
  adapter.offer("on_destruction", on_destruction);
}

}  // namespace clcompat::adapter::boost_compute
