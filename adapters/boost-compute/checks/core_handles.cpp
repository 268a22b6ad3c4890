// Adoption, copies and moves of OpenCL's handles. The layer sees to it that no reference is lost.
#include "fixtures.hpp"

namespace checks {

// Takes over the caller's reference to `raw`.
template <class Wrapper, class Handle, class Query>
static void expect_shared_ownership(Handle raw, Query query, cl_uint count_name) {
  const auto count = [&] {
    cl_uint references = 0;
    query(raw, count_name, sizeof references, &references, nullptr);
    return static_cast<int>(references);
  };
  const int at_first = count();
  const Wrapper owner(raw, false);
  expect("the references gained without retain", count() - at_first, 0);
  {
    Wrapper sharer(raw);
    expect("the references gained with retain", count() - at_first, 1);
    Wrapper copy(sharer);
    Wrapper assigned;
    assigned = owner;
    assigned = copy;
    expect("the references gained with two copies", count() - at_first, 3);
    const Wrapper taker(std::move(copy));
    assigned = std::move(sharer);
    expect("the references gained after two moves", count() - at_first, 2);
    expect_that("the handles", taker.get() == raw && assigned.get() == raw, "the adopted one");
    expect("== of two owners", taker == owner, true);
    expect("!= of an owner and a null object", taker != Wrapper(), true);
  }
  expect("the references gained in the end", count() - at_first, 0);
}

CHECK(AdoptsABuffer) {
  expect_shared_ownership<compute::buffer>(clCreateBuffer(context(), CL_MEM_READ_WRITE, 16, nullptr, nullptr),
                                           clGetMemObjectInfo, CL_MEM_REFERENCE_COUNT);
}

CHECK(AdoptsAContext) {
  auto* const id = device().id();

  expect_shared_ownership<compute::context>(clCreateContext(nullptr, 1, &id, nullptr, nullptr, nullptr),
                                            clGetContextInfo, CL_CONTEXT_REFERENCE_COUNT);
}

CHECK(AdoptsAQueue) {
  expect_shared_ownership<compute::command_queue>(clCreateCommandQueue(context(), device().id(), 0, nullptr),
                                                  clGetCommandQueueInfo, CL_QUEUE_REFERENCE_COUNT);
}

CHECK(AdoptsAProgram) {
  const char* source = "kernel void nothing() {}";

  expect_shared_ownership<compute::program>(clCreateProgramWithSource(context(), 1, &source, nullptr, nullptr),
                                            clGetProgramInfo, CL_PROGRAM_REFERENCE_COUNT);
}

CHECK(AdoptsAKernel) {
  const auto program = compute::program::build_with_source("kernel void one(global int* out) { *out = 1; }", context());

  expect_shared_ownership<compute::kernel>(clCreateKernel(program, "one", nullptr), clGetKernelInfo,
                                           CL_KERNEL_REFERENCE_COUNT);
}

CHECK(AdoptsAnEvent) {
  auto* const raw = clCreateUserEvent(context(), nullptr);
  clSetUserEventStatus(raw, CL_COMPLETE);

  expect_shared_ownership<compute::event>(raw, clGetEventInfo, CL_EVENT_REFERENCE_COUNT);
}

CHECK(AdoptsAnImage) {
  const cl_image_format format{CL_RGBA, CL_UNSIGNED_INT8};

  expect_shared_ownership<compute::image_object>(
      clCreateImage2D(context(), CL_MEM_READ_ONLY, &format, 4, 4, 0, nullptr, nullptr), clGetMemObjectInfo,
      CL_MEM_REFERENCE_COUNT);
}

CHECK(AdoptsASampler) {
  expect_shared_ownership<compute::image_sampler>(
      clCreateSampler(context(), CL_FALSE, CL_ADDRESS_NONE, CL_FILTER_NEAREST, nullptr), clGetSamplerInfo,
      CL_SAMPLER_REFERENCE_COUNT);
}

CHECK(AdoptsAPipe) {
  expect_shared_ownership<compute::pipe>(clCreatePipe(context(), CL_MEM_READ_WRITE, 4, 16, nullptr, nullptr),
                                         clGetMemObjectInfo, CL_MEM_REFERENCE_COUNT);
}

CHECK(PipeTellsItsSizes) {
  const compute::pipe packets(context(), 8, 32);

  expect("packet_size()", packets.packet_size(), 8);
  expect("max_packets()", packets.max_packets(), 32);
  expect("the typed query", packets.get_info<CL_PIPE_MAX_PACKETS>(), 32);
}

CHECK(UserEventCopiesShareTheirStatus) {
  const compute::user_event original(context());
  compute::user_event copy(original);
  compute::user_event assigned(context());
  assigned.set_status(CL_COMPLETE);

  assigned = original;
  expect("the status at first", assigned.status(), CL_SUBMITTED);
  copy.set_status(CL_COMPLETE);

  expect("the status", assigned.status(), CL_COMPLETE);
  expect("the command type", assigned.get_command_type(), CL_COMMAND_USER);
}

}  // namespace checks
