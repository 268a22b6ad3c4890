// Commands.
#include "api/request.hpp"

namespace clcompat {
namespace {

Json enqueue(const Queue& queue, const std::string& operation, Json request, const Command& command) {
  request["queue"] = queue.id();
  if (command.wait) request["wait"] = *command.wait;
  for (const auto& event : command.wait.value_or(std::vector<Event>{})) {
    trial().commands_blocked |= trial().unset_user_events.contains(event.id());
  }
  const int event_id = trial().session()->new_id();
  if (command.event != nullptr) request["event"] = event_id;
  auto value = perform(operation, std::move(request));
  if (command.event != nullptr) *command.event = {Object::owned(event_id)};
  return value;
}

Bytes bytes_in(const Json& value) { return from_hex(value.get<std::string>()); }

Mapping enqueue_map(const Queue& queue, const std::string& operation, Json request, const Command& command) {
  const int id = trial().session()->new_id();
  request["id"] = id;
  const auto contents = enqueue(queue, operation, std::move(request), command);
  return {Object::owned(id), bytes_in(contents)};
}

Json span_request(const Buffer& buffer, const Transfer& transfer) {
  return {{"buffer", buffer.id()},
          {"offset", transfer.offset},
          {"size", transfer.size.value_or(buffer.size - transfer.offset)}};
}

Json copy_request(const Object& source, const Object& target, const Copy& copy) {
  return {{"source", source.id()},
          {"target", target.id()},
          {"source_offset", copy.source_offset},
          {"target_offset", copy.target_offset},
          {"size", copy.size}};
}

Json host_rect_request(const Buffer& buffer, const Bytes& host, const Rect& rect) {
  return {{"buffer", buffer.id()},
          {"data", to_hex(host)},
          {"region", rect.region},
          {"buffer_origin", rect.first.origin},
          {"buffer_pitches", rect.first.pitches},
          {"host_origin", rect.second.origin},
          {"host_pitches", rect.second.pitches}};
}

Json region_copy_request(const Object& source, const Object& target, const Rect& rect) {
  return {{"source", source.id()},
          {"target", target.id()},
          {"region", rect.region},
          {"source_origin", rect.first.origin},
          {"target_origin", rect.second.origin}};
}

Json pixels_request(const Image& image, const Bytes& host, const Pixels& pixels) {
  return {{"image", image.id()},
          {"origin", pixels.origin},
          {"region", pixels.region},
          {"row_pitch", pixels.row_pitch},
          {"data", to_hex(host)}};
}

}  // namespace

void Queue::flush() const { perform("flush", {{"queue", id()}}); }
void Queue::finish() const { perform("finish", {{"queue", id()}}); }
void Queue::marker(const Command& command) const { enqueue(*this, "marker", {}, command); }
void Queue::barrier(const Command& command) const { enqueue(*this, "barrier", {}, command); }

void Queue::write(const Buffer& buffer, const Bytes& data, const Transfer& transfer, const Command& command) const {
  enqueue(
      *this, "write_buffer",
      {{"buffer", buffer.id()}, {"offset", transfer.offset}, {"data", to_hex(data)}, {"blocking", transfer.blocking}},
      command);
}

Bytes Queue::read(const Buffer& buffer, const Transfer& transfer, const Command& command) const {
  auto request = span_request(buffer, transfer);
  request["blocking"] = true;
  return bytes_in(enqueue(*this, "read_buffer", request, command));
}

PendingRead Queue::start_read(const Buffer& buffer, const Command& command) const {
  const int host = trial().session()->new_id();
  auto request = span_request(buffer, {});
  request.update({{"blocking", false}, {"host", host}});
  enqueue(*this, "read_buffer", request, command);
  return {host};
}

Bytes PendingRead::data() const { return bytes_in(perform("host_data", {{"host", host}})); }

void Queue::copy(const Buffer& source, const Buffer& target, const Copy& copy, const Command& command) const {
  enqueue(*this, "copy_buffer", copy_request(source, target, copy), command);
}

void Queue::fill(const Buffer& buffer, const Bytes& pattern, const Transfer& transfer, const Command& command) const {
  auto request = span_request(buffer, transfer);
  request["pattern"] = to_hex(pattern);
  enqueue(*this, "fill_buffer", request, command);
}

void Queue::write_rect(const Buffer& buffer, const Bytes& host, const Rect& rect, const Command& command) const {
  enqueue(*this, "write_rect", host_rect_request(buffer, host, rect), command);
}

Bytes Queue::read_rect(const Buffer& buffer, const Bytes& host, const Rect& rect, const Command& command) const {
  return bytes_in(enqueue(*this, "read_rect", host_rect_request(buffer, host, rect), command));
}

void Queue::copy_rect(const Buffer& source, const Buffer& target, const Rect& rect, const Command& command) const {
  auto request = region_copy_request(source, target, rect);
  request.update({{"source_pitches", rect.first.pitches}, {"target_pitches", rect.second.pitches}});
  enqueue(*this, "copy_rect", request, command);
}

Mapping Queue::map(const Buffer& buffer, Flags flags, const Transfer& transfer, const Command& command) const {
  auto request = span_request(buffer, transfer);
  request["flags"] = flags;
  return enqueue_map(*this, "map_buffer", request, command);
}

void Mapping::write(const Bytes& data) const { perform("write_mapped", {{"mapping", id()}, {"data", to_hex(data)}}); }

void Queue::unmap(const Mapping& mapping, const Command& command) const {
  enqueue(*this, "unmap", {{"mapping", mapping.id()}}, command);
  mapping.keep();
}

void Queue::migrate(const std::vector<Buffer>& buffers, Flags flags, const Command& command) const {
  enqueue(*this, "migrate", {{"buffers", buffers}, {"flags", flags}}, command);
}

Json Queue::launch(const Kernel& kernel, const std::vector<Arg>& args, const Range& range,
                   const Command& command) const {
  auto global = range.global;
  if (range.local && form_of("launch") == "in_groups") {
    for (std::size_t dimension = 0; dimension < global.size(); ++dimension)
      global[dimension] /= range.local->at(dimension);
  }
  Json request{{"kernel", kernel.id()}, {"args", Json::array()}, {"global", global}};
  for (const auto& arg : args) request["args"].push_back(arg.description);
  if (range.local) request["local"] = *range.local;
  if (range.offset) request["offset"] = *range.offset;
  return enqueue(*this, "launch", request, command);
}

void Queue::write_image(const Image& image, const Bytes& host, const Pixels& pixels, const Command& command) const {
  enqueue(*this, "write_image", pixels_request(image, host, pixels), command);
}

Bytes Queue::read_image(const Image& image, const Bytes& host, const Pixels& pixels, const Command& command) const {
  return bytes_in(enqueue(*this, "read_image", pixels_request(image, host, pixels), command));
}

void Queue::copy_image(const Image& source, const Image& target, const Rect& rect, const Command& command) const {
  enqueue(*this, "copy_image", region_copy_request(source, target, rect), command);
}

void Queue::copy_to_image(const Buffer& buffer, std::size_t offset, const Image& image, const Pixels& pixels,
                          const Command& command) const {
  enqueue(*this, "copy_buffer_to_image",
          {{"buffer", buffer.id()},
           {"image", image.id()},
           {"offset", offset},
           {"origin", pixels.origin},
           {"region", pixels.region}},
          command);
}

void Queue::fill_image(const Image& image, const std::array<cl_uint, 4>& color, const Pixels& pixels,
                       const Command& command) const {
  enqueue(*this, "fill_image",
          {{"image", image.id()}, {"color", color}, {"origin", pixels.origin}, {"region", pixels.region}}, command);
}

void Queue::svm_write(const Svm& memory, std::size_t offset, const Bytes& data, const Command& command) const {
  enqueue(*this, "svm_write", {{"svm", memory.id()}, {"offset", offset}, {"data", to_hex(data)}}, command);
}

Bytes Queue::svm_read(const Svm& memory, std::size_t offset, std::size_t size, const Command& command) const {
  return bytes_in(enqueue(*this, "svm_read", {{"svm", memory.id()}, {"offset", offset}, {"size", size}}, command));
}

void Queue::svm_copy(const Svm& source, const Svm& target, const Copy& copy, const Command& command) const {
  enqueue(*this, "svm_copy", copy_request(source, target, copy), command);
}

void Queue::svm_fill(const Svm& memory, const Bytes& pattern, std::size_t offset, std::size_t size,
                     const Command& command) const {
  enqueue(*this, "svm_fill", {{"svm", memory.id()}, {"pattern", to_hex(pattern)}, {"offset", offset}, {"size", size}},
          command);
}

Mapping Queue::svm_map(const Svm& memory, Flags flags, std::size_t offset, std::size_t size,
                       const Command& command) const {
  return enqueue_map(*this, "svm_map", {{"svm", memory.id()}, {"flags", flags}, {"offset", offset}, {"size", size}},
                     command);
}

void Queue::svm_migrate(const Svm& memory, std::size_t size, const Command& command) const {
  enqueue(*this, "svm_migrate", {{"svm", memory.id()}, {"size", size}, {"flags", 0}}, command);
}

std::int32_t Queue::reduce(const Ints& numbers) const {
  return perform("reduce", {{"queue", id()}, {"numbers", numbers}});
}
Ints Queue::scan(const Ints& numbers) const { return perform("scan", {{"queue", id()}, {"numbers", numbers}}); }
Ints Queue::sort(const Ints& numbers) const { return perform("sort", {{"queue", id()}, {"numbers", numbers}}); }

Ints Queue::transpose(const Ints& numbers, std::size_t columns) const {
  return perform("transpose", {{"queue", id()}, {"numbers", numbers}, {"columns", columns}});
}

}  // namespace clcompat
