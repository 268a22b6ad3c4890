#include "../fault.hpp"

FAULT(copy_offsets_swapped, "Swaps the source and target offsets of a copy") {
  ALTER(clEnqueueCopyBuffer, [](auto, auto, auto, auto& from, auto& to, auto...) { std::swap(from, to); });
}

FAULT(blocking_read_does_not_block, "Never passes the blocking flag of a rectangle's read") {
  ALTER(clEnqueueReadBufferRect, [](auto, auto, auto& blocking, auto...) { blocking = CL_FALSE; });
}

FAULT(every_write_blocks, "Makes a non-blocking write block") {
  ALTER(clEnqueueWriteBuffer, [](auto, auto, auto& blocking, auto...) { blocking = CL_TRUE; });
}

FAULT(rectangle_slice_pitch_dropped, "Drops the host's slice pitch when it writes a rectangle") {
  ALTER(clEnqueueWriteBufferRect, [](auto&... arguments) { from_end<5>(arguments...) = 0; });
}

FAULT(rectangle_pitches_shared, "Uses the source's row pitch for the target of a rectangle's copy") {
  ALTER(clEnqueueCopyBufferRect, [](auto&... arguments) { from_end<5>(arguments...) = from_end<7>(arguments...); });
}

FAULT(fill_pattern_cut_to_16_bytes, "Holds a fill's pattern in 16 bytes") {
  ALTER(clEnqueueFillBuffer, [](auto, auto, auto, auto& size, auto...) { size = std::min<std::size_t>(size, 16); });
}

FAULT(map_always_for_writing, "Maps for reading and writing, whatever was asked") {
  ALTER(clEnqueueMapBuffer, [](auto, auto, auto, auto& flags, auto...) { flags = CL_MAP_READ | CL_MAP_WRITE; });
}

FAULT(host_memory_copied_not_used, "Turns USE_HOST_PTR into COPY_HOST_PTR") {
  ALTER(clCreateBuffer, [](auto, auto& flags, auto...) {
    const cl_mem_flags host_flags = CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR | CL_MEM_ALLOC_HOST_PTR;
    if ((flags & host_flags) == CL_MEM_USE_HOST_PTR) flags ^= CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR;
  });
}

FAULT(buffer_size_held_in_32_bits, "Holds a buffer's size in 32 bits") {
  ALTER(clCreateBuffer, [](auto, auto, auto& size, auto...) { size = static_cast<cl_uint>(size); });
}

FAULT(read_offset_held_in_32_bits, "Holds a read's offset in 32 bits") {
  ALTER(clEnqueueReadBuffer, [](auto, auto, auto, auto& offset, auto...) { offset = static_cast<cl_uint>(offset); });
}

FAULT(only_first_buffer_migrated, "Migrates only the first buffer of a list") {
  ALTER(clEnqueueMigrateMemObjects, [](auto, auto& count, auto...) { count = std::min(count, 1U); });
}
