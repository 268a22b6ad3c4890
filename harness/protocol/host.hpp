// The host's side of the operations, which is the same for every wrapper: memory, ranges, mappings and callbacks.
#pragma once

#include <cstdint>
#include <cstring>
#include <optional>
#include <span>

#include "protocol/adapter.hpp"
#include "protocol/objects.hpp"

namespace clcompat::adapter {

// Host memory for one operation. If `lasting`, it is aligned to a page and never freed: the driver may go on using it.
class HostMemory {
 public:
  // The request's `data`, or a null pointer without it.
  static HostMemory given(const Request& request, bool lasting = false);
  // Room for a read of the request's `size`, filled so that a read which never happened shows.
  // It lasts if the request names a `host` or does not block.
  static HostMemory for_read(const Request& request);

  HostMemory(const HostMemory&) = delete;
  HostMemory& operator=(const HostMemory&) = delete;

  std::uint8_t* data() const { return view_.data(); }
  std::size_t size() const { return view_.size(); }
  Bytes bytes() const { return {view_.begin(), view_.end()}; }

  // The memory as 32-bit integers.
  std::int32_t* begin() const { return reinterpret_cast<std::int32_t*>(data()); }
  std::int32_t* end() const { return begin() + size() / sizeof(std::int32_t); }

  // The value of a read that succeeded: its bytes if it blocked. Stores them under the request's `host`, if any.
  Value read_result(const Request& request) const;

 private:
  HostMemory() = default;
  HostMemory(Bytes bytes, bool lasting);

  Bytes owned_;
  std::span<std::uint8_t> view_;
};

// Bytes as a value of a type that has their size.
template <class T>
T bytes_as(const Bytes& bytes) {
  if (bytes.size() != sizeof(T)) throw BadRequest("the bytes do not have the size of their type");
  T value;
  std::memcpy(static_cast<void*>(&value), bytes.data(), sizeof(T));
  return value;
}

// The sizes of a launch. `local` and `offset` are empty if absent.
struct Ranges {
  explicit Ranges(const Request& request);

  std::vector<std::size_t> global;
  std::vector<std::size_t> local;
  std::vector<std::size_t> offset;
};

// Null for an empty list.
template <class T>
const T* data_or_null(const std::vector<T>& items) {
  return items.empty() ? nullptr : items.data();
}

struct Mapping {
  void* address;
  std::size_t size;
  Id owner;  // the buffer or the SVM allocation
};

// Stores a mapping of the request's `size` under its `id`, and returns the mapped bytes.
Value store_mapping(const Request& request, void* address, Id owner);

// The user data for a callback: stands for the request's `tag`.
void* callback_tag(const Request& request);
// May be called from any thread, and during exit.
void record_callback(void* tag, std::optional<int> status = std::nullopt);

// host_data, write_mapped and take_callbacks.
void offer_host_operations(Adapter& adapter);

}  // namespace clcompat::adapter
