// Shared virtual memory.
#include "control.hpp"

namespace clcompat::adapter::control {
namespace {

std::uint8_t* svm_at(const Request& request, const char* allocation = "svm", const char* offset = "offset") {
  return get<Allocation>(request, allocation).address + request.number_or_zero(offset);
}

Value svm_alloc(const Request& request) {
  const Handle context = get<Handle>(request, "context");
  context.retain();
  void* const address = clSVMAlloc(static_cast<cl_context>(context.raw), request.number("flags"),
                                   request.number("size"), request.uint("alignment"));
  store(request, Allocation{context, static_cast<std::uint8_t*>(address)});
  return address != nullptr;
}

void svm_write(const Request& request) {
  const auto host = HostMemory::given(request);
  ENQUEUE(clEnqueueSVMMemcpy, CL_TRUE, svm_at(request), host.data(), host.size());
}

Value svm_read(const Request& request) {
  const auto host = HostMemory::for_read(request);
  ENQUEUE(clEnqueueSVMMemcpy, CL_TRUE, host.data(), svm_at(request), host.size());
  return host.bytes();
}

void svm_copy(const Request& request) {
  ENQUEUE(clEnqueueSVMMemcpy, CL_FALSE, svm_at(request, "target", "target_offset"),
          svm_at(request, "source", "source_offset"), request.number("size"));
}

void svm_fill(const Request& request) {
  const auto pattern = request.bytes("pattern");
  ENQUEUE(clEnqueueSVMMemFill, svm_at(request), pattern.data(), pattern.size(), request.number("size"));
}

Value svm_map(const Request& request) {
  ENQUEUE(clEnqueueSVMMap, CL_TRUE, request.number("flags"), svm_at(request), request.number("size"));
  return store_mapping(request, svm_at(request), request.number("svm"));
}

void svm_migrate(const Request& request) {
  const void* address = svm_at(request);
  const std::size_t size = request.number("size");
  ENQUEUE(clEnqueueSVMMigrateMem, 1, &address, &size, request.number("flags"));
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

}  // namespace clcompat::adapter::control
