// OpenCL objects as a case sees them. Each method is one operation of the protocol, and throws Failure if the
// wrapper fails. Copies share one handle in the adapter, which is released with the last of them.
#pragma once

#include <CL/cl.h>

#include <array>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "api/data.hpp"
#include "api/device.hpp"

namespace clcompat {

using Flags = std::uint64_t;
using Triple = std::array<std::size_t, 3>;
using Pitches = std::array<std::size_t, 2>;
using BuildOptions = std::vector<std::string>;

class Object {
 public:
  Object() = default;
  // An object that the adapter has made under this id. The second is not released.
  static Object owned(int id);
  static Object borrowed(int id);

  [[nodiscard]] int id() const;
  // The driver's handle, as the layer saw it being made.
  [[nodiscard]] std::uint64_t address() const;

  // Build and work-group queries are about the device under test, and `index` is a kernel's argument.
  Json info(cl_uint query, std::optional<int> index = {}) const;
  Json info_for(const Object& device, cl_uint query) const;
  std::uint64_t number(cl_uint query) const;
  // The object that a query returns.
  [[nodiscard]] Object related(cl_uint query) const;

  [[nodiscard]] Object duplicate() const;
  void assign(const Object& source) const;
  [[nodiscard]] bool same_as(const Object& other) const;
  void release() const;
  // Leaves the object alive in the adapter for good.
  int keep() const;

 private:
  struct Handle;
  std::shared_ptr<Handle> handle_;
};

struct Event : Object {
  void wait() const;
  [[nodiscard]] int status() const;
  void set_status(int status) const;
  void on_status(int status, int tag) const;
};

struct Buffer : Object {
  [[nodiscard]] Buffer sub_buffer(std::size_t origin, std::size_t length, std::optional<Flags> flags = {}) const;
  void on_destruction(int tag) const;

  std::size_t size = 0;
};

struct Mapping : Object {
  void write(const Bytes& data) const;

  Bytes contents{};
};

struct Image : Object {};
struct Sampler : Object {};

struct Svm : Object {
  bool is_null = false;
};

// A kernel's argument: an object, a number, or one of the named kinds.
struct Arg {
  Arg(const Buffer& buffer);
  Arg(const Image& image);
  Arg(const Sampler& sampler);
  Arg(const Svm& memory, std::size_t offset = 0);
  Arg(std::int32_t value) : Arg("int", bytes_of_value(value)) {}
  Arg(float value) : Arg("float", bytes_of_value(value)) {}
  Arg(const char* type, const Bytes& value);
  static Arg local(std::size_t size);
  static Arg null_buffer();

  Json description;
  Object object;  // alive for as long as the argument is

 private:
  Arg() = default;
};

struct Kernel : Object {
  void set_arg(int index, const Arg& arg) const;
  [[nodiscard]] Kernel clone() const;
  // The largest one-dimensional work-group that both the kernel and the device allow.
  [[nodiscard]] std::size_t largest_group() const;
};

struct Header {
  std::string name;
  Object program;
};

struct Program : Object {
  // Returns what the list forms left in the caller's list.
  Json build(const BuildOptions& options = {}, const std::vector<Object>& devices = {}) const;
  void compile(const BuildOptions& options = {}, const std::vector<Header>& headers = {}) const;
  [[nodiscard]] Kernel kernel(const std::string& name) const;
  std::vector<std::string> kernel_names() const;
  std::vector<Bytes> binaries() const;
};

// What every command takes.
struct Command {
  std::optional<std::vector<Event>> wait{};
  Event* event = nullptr;
};

struct Transfer {
  std::size_t offset = 0;
  std::optional<std::size_t> size{};  // up to the buffer's end, if absent
  bool blocking = true;
};

struct Copy {
  std::size_t source_offset = 0;
  std::size_t target_offset = 0;
  std::size_t size = 0;
};

struct RectSide {
  Triple origin{};
  Pitches pitches{};
};

// `first` is the buffer's side or the source, `second` the host's side or the target.
struct Rect {
  RectSide first{};
  RectSide second{};
  Triple region{};
};

struct Pixels {
  Triple origin{};
  Triple region{};
  std::size_t row_pitch = 0;
};

struct Range {
  Sizes global{};
  std::optional<Sizes> local{};
  std::optional<Sizes> offset{};
};

// The host memory of a non-blocking read.
struct PendingRead {
  [[nodiscard]] Bytes data() const;

  int host;
};

struct Queue : Object {
  void flush() const;
  void finish() const;
  void marker(const Command& command = {}) const;
  void barrier(const Command& command = {}) const;

  void write(const Buffer& buffer, const Bytes& data, const Transfer& transfer = {}, const Command& command = {}) const;
  Bytes read(const Buffer& buffer, const Transfer& transfer = {}, const Command& command = {}) const;
  Ints read_ints(const Buffer& buffer) const { return values_of<std::int32_t>(read(buffer)); }
  Floats read_floats(const Buffer& buffer) const { return values_of<float>(read(buffer)); }
  PendingRead start_read(const Buffer& buffer, const Command& command) const;
  void copy(const Buffer& source, const Buffer& target, const Copy& copy, const Command& command = {}) const;
  void fill(const Buffer& buffer, const Bytes& pattern, const Transfer& transfer = {},
            const Command& command = {}) const;
  void write_rect(const Buffer& buffer, const Bytes& host, const Rect& rect, const Command& command = {}) const;
  Bytes read_rect(const Buffer& buffer, const Bytes& host, const Rect& rect, const Command& command = {}) const;
  void copy_rect(const Buffer& source, const Buffer& target, const Rect& rect, const Command& command = {}) const;
  Mapping map(const Buffer& buffer, Flags flags, const Transfer& transfer = {}, const Command& command = {}) const;
  void unmap(const Mapping& mapping, const Command& command = {}) const;
  void migrate(const std::vector<Buffer>& buffers, Flags flags, const Command& command = {}) const;

  // Returns what the wrapper left in the caller's size lists, or null.
  Json launch(const Kernel& kernel, const std::vector<Arg>& args, const Range& range,
              const Command& command = {}) const;

  void write_image(const Image& image, const Bytes& host, const Pixels& pixels, const Command& command = {}) const;
  Bytes read_image(const Image& image, const Bytes& host, const Pixels& pixels, const Command& command = {}) const;
  void copy_image(const Image& source, const Image& target, const Rect& rect, const Command& command = {}) const;
  void copy_to_image(const Buffer& buffer, std::size_t offset, const Image& image, const Pixels& pixels,
                     const Command& command = {}) const;
  void fill_image(const Image& image, const std::array<cl_uint, 4>& color, const Pixels& pixels,
                  const Command& command = {}) const;

  void svm_write(const Svm& memory, std::size_t offset, const Bytes& data, const Command& command = {}) const;
  Bytes svm_read(const Svm& memory, std::size_t offset, std::size_t size, const Command& command = {}) const;
  void svm_copy(const Svm& source, const Svm& target, const Copy& copy, const Command& command = {}) const;
  void svm_fill(const Svm& memory, const Bytes& pattern, std::size_t offset, std::size_t size,
                const Command& command = {}) const;
  Mapping svm_map(const Svm& memory, Flags flags, std::size_t offset, std::size_t size,
                  const Command& command = {}) const;
  void svm_migrate(const Svm& memory, std::size_t size, const Command& command = {}) const;

  // The wrapper's own algorithms.
  std::int32_t reduce(const Ints& numbers) const;
  Ints scan(const Ints& numbers) const;
  Ints sort(const Ints& numbers) const;
  Ints transpose(const Ints& numbers, std::size_t columns) const;
};

struct ImageLayout {
  Sizes shape{};
  cl_image_format format{CL_RGBA, CL_UNSIGNED_INT8};
  std::size_t row_pitch = 0;
  Flags flags = CL_MEM_READ_WRITE;
};

struct Context : Object {
  Queue queue(Flags properties = 0) const;
  Queue queue_on(const Object& device, Flags properties = 0) const;
  // COPY_HOST_PTR is added unless the flags say USE_HOST_PTR.
  Buffer buffer(const Bytes& data, Flags flags = CL_MEM_READ_WRITE) const;
  Buffer empty_buffer(std::size_t size, Flags flags = CL_MEM_READ_WRITE) const;
  // Exactly these flags, with or without host data.
  Buffer exact_buffer(std::size_t size, Flags flags, const std::optional<Bytes>& data) const;
  // Room for `count` 32-bit results, filled with poison.
  Buffer output(std::size_t count) const { return buffer(bytes(4 * count, poison_byte)); }
  Object pipe(std::size_t packet_size, std::size_t packets) const;

  Program program(const std::string& source) const;
  Program built_program(const std::string& source, const BuildOptions& options = {}) const;
  Program program_from_binaries(const std::vector<Object>& devices, const std::vector<Bytes>& binaries) const;
  Program program_from_il(const Bytes& il) const;
  Program link(const std::vector<Program>& programs, const BuildOptions& options = {}) const;

  Event user_event() const;
  std::vector<std::array<cl_uint, 2>> image_formats(Flags flags, cl_mem_object_type type) const;
  Image image(const ImageLayout& layout, const std::optional<Bytes>& data = {}) const;
  Sampler sampler(bool normalized, cl_addressing_mode addressing, cl_filter_mode filter) const;
  Svm svm_alloc(std::size_t size, Flags flags = CL_MEM_READ_WRITE, std::size_t alignment = 0) const;
};

struct Callback {
  int tag;
  std::optional<int> status;
};
// A symptom shows a callback as its tag.
inline void to_json(nlohmann::json& json, const Callback& callback) { json = callback.tag; }

void wait_for(const std::vector<Event>& events);
// The callbacks that have run. Waits a while for `count` of them, since drivers may run them late.
std::vector<Callback> take_callbacks(std::size_t count);

}  // namespace clcompat
