// Images and samplers.
#include <array>

#include "control.hpp"

namespace clcompat::adapter::control {
namespace {

Value list_image_formats(const Request& request) {
  auto* const context = raw<cl_context>(request, "context");
  const auto flags = request.number("flags");
  const auto type = request.uint("image_type");
  cl_uint count = 0;
  CALL(clGetSupportedImageFormats, context, flags, type, 0, nullptr, &count);
  std::vector<cl_image_format> formats(count);
  if (count != 0) CALL(clGetSupportedImageFormats, context, flags, type, count, formats.data(), nullptr);
  return value_of(formats);
}

void create_image(const Request& request) {
  auto* const context = raw<cl_context>(request, "context");
  const auto flags = request.number("flags");
  const auto order_and_type = request.numbers("format", 2);
  const cl_image_format format{static_cast<cl_uint>(order_and_type[0]), static_cast<cl_uint>(order_and_type[1])};
  const bool solid = request.numbers("shape").size() == 3;
  const auto shape = request.numbers("shape", solid ? 3 : 2);
  const auto pitch = request.number("row_pitch");
  const auto host = HostMemory::given(request, (flags & CL_MEM_USE_HOST_PTR) != 0);
  if (version_of(context) >= 120) {
    cl_image_desc description{};
    description.image_type = solid ? CL_MEM_OBJECT_IMAGE3D : CL_MEM_OBJECT_IMAGE2D;
    description.image_width = shape[0];
    description.image_height = shape[1];
    description.image_depth = solid ? shape[2] : 0;
    description.image_row_pitch = pitch;
    store(request, CREATE(memory, clCreateImage, context, flags, &format, &description, host.data()));
  } else if (solid) {
    store(request, CREATE(memory, clCreateImage3D, context, flags, &format, shape[0], shape[1], shape[2], pitch, 0,
                          host.data()));
  } else {
    store(request, CREATE(memory, clCreateImage2D, context, flags, &format, shape[0], shape[1], pitch, host.data()));
  }
}

#define ENQUEUE_IMAGE(routine, host)                                                        \
  ENQUEUE(routine, raw<cl_mem>(request, "image"), CL_TRUE, request.triple("origin").data(), \
          request.triple("region").data(), request.number("row_pitch"), 0, (host).data())

void write_image(const Request& request) {
  const auto host = HostMemory::given(request);
  ENQUEUE_IMAGE(clEnqueueWriteImage, host);
}

Value read_image(const Request& request) {
  const auto host = HostMemory::given(request);
  ENQUEUE_IMAGE(clEnqueueReadImage, host);
  return host.bytes();
}

void copy_image(const Request& request) {
  ENQUEUE(clEnqueueCopyImage, raw<cl_mem>(request, "source"), raw<cl_mem>(request, "target"),
          request.triple("source_origin").data(), request.triple("target_origin").data(),
          request.triple("region").data());
}

void copy_buffer_to_image(const Request& request) {
  ENQUEUE(clEnqueueCopyBufferToImage, raw<cl_mem>(request, "buffer"), raw<cl_mem>(request, "image"),
          request.number("offset"), request.triple("origin").data(), request.triple("region").data());
}

void fill_image(const Request& request) {
  const auto channels = request.numbers("color", 4);
  const std::vector<cl_uint> color(channels.begin(), channels.end());
  ENQUEUE(clEnqueueFillImage, raw<cl_mem>(request, "image"), color.data(), request.triple("origin").data(),
          request.triple("region").data());
}

void create_sampler(const Request& request) {
  auto* const context = raw<cl_context>(request, "context");
  const cl_bool normalized = request.flag("normalized") ? CL_TRUE : CL_FALSE;
  const auto addressing = request.uint("addressing");
  const auto filter = request.uint("filter");
  const std::array<cl_sampler_properties, 7> properties{CL_SAMPLER_NORMALIZED_COORDS,
                                                        normalized,
                                                        CL_SAMPLER_ADDRESSING_MODE,
                                                        addressing,
                                                        CL_SAMPLER_FILTER_MODE,
                                                        filter,
                                                        0};
  store(request, version_of(context) >= 200
                     ? CREATE(sampler, clCreateSamplerWithProperties, context, properties.data())
                     : CREATE(sampler, clCreateSampler, context, normalized, addressing, filter));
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

}  // namespace clcompat::adapter::control
