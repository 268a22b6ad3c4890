// Shared virtual memory.
#include "migration.hpp"
#include "wrapper.hpp"

namespace clcompat::adapter::clhpp {
namespace {

std::uint8_t* svm_at(const Request& request, const char* allocation = "svm", const char* offset = "offset") {
  return get<Allocation>(request, allocation).get() + request.number_or_zero(offset);
}

// Later releases can be told not to map what they allocate.
template <class Allocator>
std::uint8_t* allocate_unmapped(Allocator& allocator, std::size_t size, cl_svm_mem_flags flags) {
  if constexpr (requires { allocator.allocate(size, nullptr, false); }) {
    return allocator.allocate(size, nullptr, false);
  } else {
    if ((flags & CL_MEM_SVM_FINE_GRAIN_BUFFER) != 0) return allocator.allocate(size);
    throw Unsupported{"SVMAllocator maps coarse-grained memory on the default queue, which is not this context's"};
  }
}

template <class Trait>
Value allocate(const Request& request) {
  cl::SVMAllocator<std::uint8_t, Trait> allocator(get<cl::Context>(request, "context"));
  const std::size_t size = request.number("size");
  std::uint8_t* const address = request.in_form("mapped") ? allocator.allocate(size)
                                                          : allocate_unmapped(allocator, size, Trait::getSVMMemFlags());
  // With exceptions off, this is how the allocator reports a failure.
  if (address == nullptr) throw Failure{.type = "null pointer"};
  store(request,
        Allocation(address, [allocator, size](std::uint8_t* first) mutable { allocator.deallocate(first, size); }));
  return true;
}

Value svm_alloc(const Request& request) {
  if (request.number("alignment") != 0) throw Unsupported{"SVMAllocator takes no alignment"};
  const cl_svm_mem_flags flags = request.number("flags");
  if (flags == cl::SVMTraitFine<>::getSVMMemFlags()) return allocate<cl::SVMTraitFine<>>(request);
  if (flags == cl::SVMTraitAtomic<>::getSVMMemFlags()) return allocate<cl::SVMTraitAtomic<>>(request);
  if (flags == cl::SVMTraitCoarse<>::getSVMMemFlags()) return allocate<cl::SVMTraitCoarse<>>(request);
  throw Unsupported{"no allocator with these traits", "adapter"};
}

Value svm_map(const Request& request) {
  ENQUEUE(enqueueMapSVM, svm_at(request), CL_TRUE, request.number("flags"), request.number("size"));
  return store_mapping(request, svm_at(request), request.number("svm"));
}

// Where the call does not compile, the compiler's error is what a user gets. CMakeLists.txt has tried it.
void svm_migrate([[maybe_unused]] const Request& request) {
#ifdef MIGRATION_ERROR
  throw Failure{.type = "compiler", .message = MIGRATION_ERROR};
#else
  ENQUEUE(enqueueMigrateSVM, std::vector<void*>{svm_at(request)}, std::vector<std::size_t>{request.number("size")},
          request.number("flags"));
#endif
}

// Only later releases copy and fill. Templates keep this code from being compiled for the others.
template <class Queue>
struct Transfers {
  struct Command : clhpp::Command {
    explicit Command(const Request& request) : clhpp::Command(request), queue(clhpp::Command::queue) {}
    Queue& queue;
  };

  static void write(const Request& request) {
    const auto host = HostMemory::given(request);
    ENQUEUE(enqueueMemcpySVM, svm_at(request), host.data(), CL_TRUE, host.size());
  }

  static Value read(const Request& request) {
    const auto host = HostMemory::for_read(request);
    ENQUEUE(enqueueMemcpySVM, host.data(), svm_at(request), CL_TRUE, host.size());
    return host.bytes();
  }

  static void copy(const Request& request) {
    ENQUEUE(enqueueMemcpySVM, svm_at(request, "target", "target_offset"), svm_at(request, "source", "source_offset"),
            CL_FALSE, request.number("size"));
  }

  static void fill(const Request& request) {
    with_pattern(request,
                 [&](auto pattern) { ENQUEUE(enqueueMemFillSVM, svm_at(request), pattern, request.number("size")); });
  }

  static void offer(Adapter& adapter) {
    if constexpr (requires(Queue queue, char* address) { queue.enqueueMemcpySVM(address, address, CL_TRUE, 1); }) {
      adapter.offer("svm_write", write);
      adapter.offer("svm_read", read);
      adapter.offer("svm_copy", copy);
      adapter.offer("svm_fill", fill);
    } else {
      adapter.lack({"svm_write", "svm_read", "svm_copy", "svm_fill"});
    }
  }
};

}  // namespace

void offer_svm(Adapter& adapter) {
  adapter.offer("svm_alloc", svm_alloc, {"mapped"});
  adapter.offer("svm_map", svm_map);
  adapter.offer("svm_migrate", svm_migrate);
  Transfers<cl::CommandQueue>::offer(adapter);
}

}  // namespace clcompat::adapter::clhpp
