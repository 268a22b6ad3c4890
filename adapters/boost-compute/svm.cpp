// Shared virtual memory.
#include "wrapper.hpp"

namespace clcompat::adapter::boost_compute {
namespace {

void* svm_at(const Request& request, const char* allocation = "svm", const char* offset = "offset") {
  return static_cast<std::uint8_t*>(get<Allocation>(request, allocation).get()) + request.number_or_zero(offset);
}

Value svm_alloc(const Request& request) {
  const auto allocation =
      compute::svm_alloc<std::uint8_t>(get<compute::context>(request, "context"), request.number("size"),
                                       request.number("flags"), request.uint("alignment"));
  store(request, allocation);
  return allocation.get() != nullptr;
}

void svm_write(const Request& request) {
  const auto host = HostMemory::given(request);
  ENQUEUE(enqueue_svm_memcpy, svm_at(request), host.data(), host.size());
}

Value svm_read(const Request& request) {
  const auto host = HostMemory::for_read(request);
  ENQUEUE(enqueue_svm_memcpy, host.data(), svm_at(request), host.size());
  return host.bytes();
}

void svm_copy(const Request& request) {
  ENQUEUE(enqueue_svm_memcpy_async, svm_at(request, "target", "target_offset"),
          svm_at(request, "source", "source_offset"), request.number("size"));
}

void svm_fill(const Request& request) {
  const auto pattern = request.bytes("pattern");
  ENQUEUE(enqueue_svm_fill, svm_at(request), pattern.data(), pattern.size(), request.number("size"));
}

Value svm_map(const Request& request) {
  ENQUEUE(enqueue_svm_map, svm_at(request), request.number("size"), request.number("flags"));
  return store_mapping(request, svm_at(request), request.number("svm"));
}

void svm_migrate(const Request& request) {
  ENQUEUE(enqueue_svm_migrate_memory, svm_at(request), request.number("size"), request.number("flags"));
}

}  // namespace

void offer_svm(Adapter& adapter) {
  adapter.offer("svm_alloc", svm_alloc);
  adapter.offer("svm_write", svm_write);
  adapter.offer("svm_read", svm_read);
  adapter.offer("svm_copy", svm_copy);
  adapter.offer("svm_fill", svm_fill);
  adapter.offer("svm_map", svm_map);
  adapter.offer("svm_migrate", svm_migrate);
}

}  // namespace clcompat::adapter::boost_compute
