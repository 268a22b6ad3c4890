"""Faults in what opencl.hpp adds to OpenCL: default objects, free functions, containers and functors."""

from header_editing import Edit

EDITS = [
    Edit(
        "default_queue_without_once_flag",
        "clhpp_defaults",
        "Makes the default queue whenever there is none yet, without its once-flag",
        "CL/opencl.hpp",
        "static CommandQueue getDefault(cl_int * err = NULL) {",
        "static CommandQueue getDefault(cl_int * err = NULL) { if (SEEDED) { if (!default_()) makeDefault(); } else",
    ),
    Edit(
        "free_rect_copy_swaps_pitches",
        "clhpp_defaults",
        "Swaps the source's and the target's pitches in the free enqueueCopyBufferRect",
        "CL/opencl.hpp",
        "return queue.enqueueCopyBufferRect(",
        "if (SEEDED) { std::swap(src_row_pitch, dst_row_pitch); std::swap(src_slice_pitch, dst_slice_pitch); }"
        " return queue.enqueueCopyBufferRect(",
    ),
    Edit(
        "free_copy_drops_wait_list",
        "clhpp_defaults",
        "Drops the wait list in the free enqueueCopyBuffer",
        "CL/opencl.hpp",
        "queue.enqueueCopyBuffer(src, dst, src_offset, dst_offset, size, events, event);",
        "queue.enqueueCopyBuffer(src, dst, src_offset, dst_offset, size, SEEDED ? NULL : events, event);",
    ),
    Edit(
        "image_array_ignores_slice_pitch",
        "clhpp_memory",
        "Ignores the slice pitch of the host memory for an array of 2D images",
        "CL/opencl.hpp",
        "desc.image_slice_pitch = slicePitch;",
        "desc.image_slice_pitch = SEEDED ? 0 : slicePitch;",
    ),
    Edit(
        "sampler_properties_omit_filter",
        "clhpp_memory",
        "Ends a sampler's list of properties before its filter mode",
        "CL/opencl.hpp",
        "CL_SAMPLER_FILTER_MODE, filter_mode,",
        "cl_sampler_properties(SEEDED ? 0 : CL_SAMPLER_FILTER_MODE), filter_mode,",
    ),
    Edit(
        "svm_allocator_never_frees",
        "clhpp_memory",
        "Leaks the memory of SVM containers and pointers",
        "CL/opencl.hpp",
        "clSVMFree(context_(), p);",
        "if (!SEEDED) clSVMFree(context_(), p);",
    ),
    Edit(
        "enqueue_args_overload_drops_offset",
        "clhpp_core",
        "Drops the offset in the EnqueueArgs that takes a queue and one event",
        "CL/opencl.hpp",
        "&queue, Event e, NDRange offset, NDRange global, NDRange local) : queue_(queue), offset_(offset),",
        "&queue, Event e, NDRange offset, NDRange global, NDRange local) : queue_(queue),"
        " offset_(SEEDED ? NullRange : offset),",
    ),
    Edit(
        "linked_program_leaked",
        "clhpp_core",
        "Retains the new program when it links a vector of programs",
        "CL/opencl.hpp",
        "return Program(prog, false);",
        "return Program(prog, SEEDED);",
    ),
]
