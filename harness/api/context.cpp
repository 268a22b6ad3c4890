// Making objects in a context, and sub-buffers of them.
#include "api/fixtures.hpp"
#include "api/request.hpp"

namespace clcompat {

Queue Context::queue(Flags properties) const { return queue_on(device_handle(), properties); }

Queue Context::queue_on(const Object& device, Flags properties) const {
  return {make("create_queue", {{"context", id()}, {"device", device.id()}, {"properties", properties}})};
}

Buffer Context::buffer(const Bytes& data, Flags flags) const {
  return exact_buffer(data.size(), (flags & CL_MEM_USE_HOST_PTR) != 0 ? flags : flags | CL_MEM_COPY_HOST_PTR, data);
}

Buffer Context::empty_buffer(std::size_t size, Flags flags) const { return exact_buffer(size, flags, std::nullopt); }

Buffer Context::exact_buffer(std::size_t size, Flags flags, const std::optional<Bytes>& data) const {
  Json request{{"context", id()}, {"flags", flags}, {"size", size}};
  if (data) request["data"] = to_hex(*data);
  return {make("create_buffer", request), size};
}

Buffer Buffer::sub_buffer(std::size_t origin, std::size_t length, std::optional<Flags> flags) const {
  Json request{{"buffer", id()}, {"origin", origin}, {"size", length}};
  if (flags) request["flags"] = *flags;
  if (form_of("create_sub_buffer") == "slice_from_end") request["parent_size"] = size;
  return {make("create_sub_buffer", request), length};
}

void Buffer::on_destruction(int tag) const { perform("on_destruction", {{"buffer", id()}, {"tag", tag}}); }

Object Context::pipe(std::size_t packet_size, std::size_t packets) const {
  return make("create_pipe", {{"context", id()}, {"packet_size", packet_size}, {"packets", packets}});
}

std::vector<std::array<cl_uint, 2>> Context::image_formats(Flags flags, cl_mem_object_type type) const {
  return perform("list_image_formats", {{"context", id()}, {"flags", flags}, {"image_type", type}});
}

Image Context::image(const ImageLayout& layout, const std::optional<Bytes>& data) const {
  Json request{{"context", id()},
               {"flags", data ? layout.flags | CL_MEM_COPY_HOST_PTR : layout.flags},
               {"format", {layout.format.image_channel_order, layout.format.image_channel_data_type}},
               {"shape", layout.shape},
               {"row_pitch", layout.row_pitch}};
  if (data) request["data"] = to_hex(*data);
  return {make("create_image", request)};
}

Sampler Context::sampler(bool normalized, cl_addressing_mode addressing, cl_filter_mode filter) const {
  return {make("create_sampler",
               {{"context", id()}, {"normalized", normalized}, {"addressing", addressing}, {"filter", filter}})};
}

Svm Context::svm_alloc(std::size_t size, Flags flags, std::size_t alignment) const {
  const Json request{{"context", id()}, {"flags", flags}, {"size", size}, {"alignment", alignment}};
  Json allocated;
  return {make("svm_alloc", request, &allocated), allocated == false};
}

}  // namespace clcompat
