// Images and samplers.
#include "wrapper.hpp"

namespace clcompat::adapter::clhpp {
namespace {

Value list_image_formats(const Request& request) {
  std::vector<cl::ImageFormat> formats;
  check(get<cl::Context>(request, "context")
            .getSupportedImageFormats(request.number("flags"), request.uint("image_type"), &formats));
  return value_of(formats);
}

void create_image(const Request& request) {
  const auto& context = get<cl::Context>(request, "context");
  const cl_mem_flags flags = request.number("flags");
  const cl::ImageFormat format(request.numbers("format", 2)[0], request.numbers("format", 2)[1]);
  const auto pitch = request.number("row_pitch");
  const auto host = HostMemory::given(request, (flags & CL_MEM_USE_HOST_PTR) != 0);
  if (const auto plane = request.numbers("shape"); plane.size() == 2) {
    store(request, CHECKED(cl::Image2D, context, flags, format, plane[0], plane[1], pitch, host.data()));
  } else {
    const auto solid = request.triple("shape");
    store(request, CHECKED(cl::Image3D, context, flags, format, solid[0], solid[1], solid[2], pitch, 0, host.data()));
  }
}

void write_image(const Request& request) {
  const auto host = HostMemory::given(request);
  ENQUEUE(enqueueWriteImage, image_at(request.number("image")), CL_TRUE, request.triple("origin"),
          request.triple("region"), request.number("row_pitch"), 0, host.data());
}

Value read_image(const Request& request) {
  const auto host = HostMemory::given(request);
  ENQUEUE(enqueueReadImage, image_at(request.number("image")), CL_TRUE, request.triple("origin"),
          request.triple("region"), request.number("row_pitch"), 0, host.data());
  return host.bytes();
}

void copy_image(const Request& request) {
  ENQUEUE(enqueueCopyImage, image_at(request.number("source")), image_at(request.number("target")),
          request.triple("source_origin"), request.triple("target_origin"), request.triple("region"));
}

void copy_buffer_to_image(const Request& request) {
  ENQUEUE(enqueueCopyBufferToImage, get<cl::Buffer>(request, "buffer"), image_at(request.number("image")),
          request.number("offset"), request.triple("origin"), request.triple("region"));
}

void fill_image(const Request& request) {
  cl_uint4 color{};
  const auto channels = request.numbers("color", 4);
  std::copy(channels.begin(), channels.end(), color.s);
  ENQUEUE(enqueueFillImage, image_at(request.number("image")), color, request.triple("origin"),
          request.triple("region"));
}

void create_sampler(const Request& request) {
  store(request, CHECKED(cl::Sampler, get<cl::Context>(request, "context"), request.flag("normalized"),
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

}  // namespace clcompat::adapter::clhpp
