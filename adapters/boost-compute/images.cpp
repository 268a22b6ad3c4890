// Images and samplers.
#include "wrapper.hpp"

namespace clcompat::adapter::boost_compute {
namespace {

Value list_image_formats(const Request& request) {
  return list_of(compute::image_object::get_supported_formats(get<compute::context>(request, "context"),
                                                              request.uint("image_type"), request.number("flags")),
                 [](const compute::image_format& format) { return value_of(*format.get_format_ptr()); });
}

void create_image(const Request& request) {
  const auto& context = get<compute::context>(request, "context");
  const cl_mem_flags flags = request.number("flags");
  const compute::image_format format(request.numbers("format", 2)[0], request.numbers("format", 2)[1]);
  const auto pitch = request.number("row_pitch");
  const auto host = HostMemory::given(request, (flags & CL_MEM_USE_HOST_PTR) != 0);
  if (const auto plane = request.numbers("shape"); plane.size() == 2) {
    store(request, compute::image2d(context, plane[0], plane[1], format, flags, host.data(), pitch));
  } else {
    const auto solid = request.triple("shape");
    store(request, compute::image3d(context, solid[0], solid[1], solid[2], format, flags, host.data(), pitch));
  }
}

void write_image(const Request& request) {
  const auto host = HostMemory::given(request);
  ENQUEUE(enqueue_write_image, image_at(request.number("image")), request.triple("origin").data(),
          request.triple("region").data(), host.data(), request.number("row_pitch"), 0);
}

Value read_image(const Request& request) {
  const auto host = HostMemory::given(request);
  ENQUEUE(enqueue_read_image, image_at(request.number("image")), request.triple("origin").data(),
          request.triple("region").data(), request.number("row_pitch"), 0, host.data());
  return host.bytes();
}

void copy_image(const Request& request) {
  ENQUEUE(enqueue_copy_image, image_at(request.number("source")), image_at(request.number("target")),
          request.triple("source_origin").data(), request.triple("target_origin").data(),
          request.triple("region").data());
}

void copy_buffer_to_image(const Request& request) {
  ENQUEUE(enqueue_copy_buffer_to_image, buffer_at(request, "buffer"), image_at(request.number("image")),
          request.number("offset"), request.triple("origin").data(), request.triple("region").data());
}

void fill_image(const Request& request) {
  const auto channels = request.numbers("color", 4);
  const compute::uint4_ color(channels[0], channels[1], channels[2], channels[3]);
  ENQUEUE(enqueue_fill_image, image_at(request.number("image")), &color, request.triple("origin").data(),
          request.triple("region").data());
}

void create_sampler(const Request& request) {
  store(request, compute::image_sampler(get<compute::context>(request, "context"), request.flag("normalized"),
                                        request.uint("addressing"), request.uint("filter")));
}

}  // namespace

void offer_images(Adapter& adapter) {
  adapter.offer("list_image_formats", list_image_formats);
  adapter.offer("create_image", create_image);
  adapter.offer("write_image", write_image);
  adapter.offer("read_image", read_image);
  adapter.offer("copy_image", copy_image);
  adapter.offer("copy_buffer_to_image", copy_buffer_to_image);
  adapter.offer("fill_image", fill_image);
  adapter.offer("create_sampler", create_sampler);
}

}  // namespace clcompat::adapter::boost_compute
