#include "../fault.hpp"

FAULT(source_length_in_characters, "Gives a source's length in characters, not in bytes of UTF-8") {
  ALTER(clCreateProgramWithSource, [](auto, auto count, auto strings, auto& lengths, auto) {
    if (lengths == nullptr) return;
    auto* const counted = copy_of(lengths, count);
    for (cl_uint piece = 0; piece < count; ++piece) {
      counted[piece] = std::count_if(strings[piece], strings[piece] + lengths[piece],
                                     [](char byte) { return (byte & 0xC0) != 0x80; });
    }
    lengths = counted;
  });
}

FAULT(build_device_list_ignored, "Builds for all devices, whichever were named") {
  ALTER(clBuildProgram, [](auto, auto& count, auto& devices, auto...) {
    count = 0;
    devices = nullptr;
  });
}

FAULT(second_build_skipped, "Does not build a program again once it is built") {
  wrapper.clBuildProgram = [](auto program, auto... rest) {
    auto* const device = first_device_of(ask<cl_context>(driver.clGetProgramInfo, program, CL_PROGRAM_CONTEXT));
    cl_build_status status = CL_BUILD_NONE;
    driver.clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_STATUS, sizeof status, &status, nullptr);
    const bool built =
        status == CL_BUILD_SUCCESS && !ask_text(driver.clGetProgramInfo, program, CL_PROGRAM_SOURCE).empty();
    return built ? CL_SUCCESS : driver.clBuildProgram(program, rest...);
  };
}

FAULT(only_first_header_passed, "Passes only the first of a compilation's headers") {
  ALTER(clCompileProgram, [](auto, auto, auto, auto, auto& count, auto...) { count = std::min(count, 1U); });
}

FAULT(link_takes_two_programs, "Links only the first two programs of a list") {
  ALTER(clLinkProgram, [](auto, auto, auto, auto, auto& count, auto...) { count = std::min(count, 2U); });
}

FAULT(build_log_of_first_device, "Answers every build query for the context's first device") {
  ALTER(clGetProgramBuildInfo, [](auto program, auto& device, auto...) {
    device = first_device_of(ask<cl_context>(driver.clGetProgramInfo, program, CL_PROGRAM_CONTEXT));
  });
}

FAULT(queue_on_first_device, "Makes every queue on the context's first device") {
  ALTER(clCreateCommandQueueWithProperties,
        [](auto context, auto& device, auto...) { device = first_device_of(context); });
}

FAULT(binary_ends_at_first_nul, "Takes a binary's length as if it were a C string") {
  ALTER(clCreateProgramWithBinary, [](auto, auto count, auto, auto& lengths, auto binaries, auto...) {
    if (count == 0) return;
    auto* const measured = copy_of(lengths, count);
    measured[0] = std::find(binaries[0], binaries[0] + lengths[0], 0) - binaries[0];
    lengths = measured;
  });
}
