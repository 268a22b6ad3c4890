#include "../fault.hpp"

FAULT(svm_never_freed, "Never frees shared virtual memory") {
  wrapper.clSVMFree = [](auto...) {};
}

FAULT(svm_alignment_dropped, "Drops the alignment of an SVM allocation") {
  ALTER(clSVMAlloc, [](auto, auto, auto, auto& alignment) { alignment = 0; });
}

FAULT(svm_argument_loses_offset, "Passes the start of an SVM allocation for a pointer into it") {
  static std::map<const void*, std::size_t, std::greater<>> sizes;
  AFTER(clSVMAlloc, [](auto address, auto, auto, auto size, auto) { sizes[address] = size; });
  ALTER(clSVMFree, [](auto, auto address) { sizes.erase(address); });
  ALTER(clSetKernelArgSVMPointer, [](auto, auto, auto& address) {
    if (const auto holder = sizes.lower_bound(address); holder != sizes.end()) address = holder->first;
  });
}

FAULT(svm_fill_counts_patterns, "Passes the number of patterns as the size of an SVM fill") {
  ALTER(clEnqueueSVMMemFill, [](auto, auto, auto, auto pattern_size, auto& size, auto...) {
    if (pattern_size != 0) size /= pattern_size;
  });
}

FAULT(svm_unmap_skipped, "Enqueues a marker in place of an SVM unmap") {
  wrapper.clEnqueueSVMUnmap = [](auto queue, auto, auto... rest) {
    return driver.clEnqueueMarkerWithWaitList(queue, rest...);
  };
}

FAULT(svm_map_does_not_block, "Never passes the blocking flag of an SVM map") {
  ALTER(clEnqueueSVMMap, [](auto, auto& blocking, auto...) { blocking = CL_FALSE; });
}
