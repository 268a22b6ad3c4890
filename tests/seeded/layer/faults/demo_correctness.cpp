#include "../fault.hpp"

FAULT(large_launch_capped, "Caps a launch at 65535 groups or items, as CUDA's grids once were") {
  ALTER(clEnqueueNDRangeKernel, [](auto, auto, auto dimensions, auto, auto& global, auto local, auto...) {
    if (global == nullptr || dimensions != 1) return;
    const auto most = 65535 * (local == nullptr ? 1 : local[0]);
    if (global[0] > most) global = copy_of(&most, 1);
  });
}

FAULT(dimensions_reversed, "Passes a 2D range in the order of a host array's shape, rows first") {
  ALTER(clEnqueueNDRangeKernel, [](auto, auto, auto dimensions, auto, auto& global, auto& local, auto...) {
    if (global == nullptr || dimensions != 2) return;
    const auto& sizes = kept(std::vector{global[1], global[0], local ? local[1] : 0, local ? local[0] : 0});
    global = &sizes[0];
    if (local != nullptr) local = &sizes[2];
  });
}

FAULT(last_chunk_not_written, "Writes large data in chunks of 64 KiB, and forgets the remainder") {
  ALTER(clEnqueueWriteBuffer, [](auto, auto, auto, auto, auto& size, auto...) {
    if (size > 65536) size -= size % 65536;
  });
}

FAULT(constants_made_single_precision, "Adds -cl-single-precision-constant to every build") {
  ALTER(clBuildProgram, [](auto, auto, auto, auto& options, auto...) {
    options = kept(std::string(options == nullptr ? "" : options) + " -cl-single-precision-constant").c_str();
  });
}
