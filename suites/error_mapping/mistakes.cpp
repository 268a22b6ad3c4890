// Real mistakes, each breaking one rule, and the code that the driver owes for it.
#include "api/case.hpp"

namespace clcompat {
namespace {

struct Mistake {
  std::vector<int> codes;
  Action make;
};

Action buffer_with(Flags flags, const std::optional<Bytes>& data = {}) {
  return [=] { context().exact_buffer(64, flags, data); };
}

Points<Mistake> buffer_mistakes() {
  const std::vector invalid{CL_INVALID_VALUE};
  const auto too_large = [] { context().empty_buffer(device().number(CL_DEVICE_MAX_MEM_ALLOC_SIZE) + 4); };
  return {
      {"size_zero", {{CL_INVALID_BUFFER_SIZE}, [] { context().empty_buffer(0); }}, rule("buf.size-zero")},
      // Earlier versions only allow the refusal.
      {"size_above_the_limit",
       {{CL_INVALID_BUFFER_SIZE}, too_large},
       combine({rule("buf.size-max"), needs(opencl_3_0)})},
      {"size_above_a_small_limit",
       {{CL_INVALID_BUFFER_SIZE}, too_large},
       combine({rule("buf.size-max"), posing_as("small-gpu")})},
      {"read_only_and_write_only",
       {invalid, buffer_with(CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY)},
       rule("buf.flags-access")},
      {"read_write_and_read_only",
       {invalid, buffer_with(CL_MEM_READ_WRITE | CL_MEM_READ_ONLY)},
       rule("buf.flags-access")},
      {"use_and_copy",
       {invalid, buffer_with(CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR, noise(64))},
       rule("buf.flags-hostptr")},
      {"use_and_alloc",
       {invalid, buffer_with(CL_MEM_USE_HOST_PTR | CL_MEM_ALLOC_HOST_PTR, noise(64))},
       rule("buf.flags-hostptr")},
      {"two_host_flags",
       {invalid, buffer_with(CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_NO_ACCESS)},
       combine({rule("buf.flags-host"), needs(opencl_1_2)})},
      {"copy_without_data", {{CL_INVALID_HOST_PTR}, buffer_with(CL_MEM_COPY_HOST_PTR)}, rule("buf.hostptr-mismatch")},
      {"use_without_data", {{CL_INVALID_HOST_PTR}, buffer_with(CL_MEM_USE_HOST_PTR)}, rule("buf.hostptr-mismatch")},
      {"data_without_flag",
       {{CL_INVALID_HOST_PTR}, buffer_with(CL_MEM_READ_WRITE, noise(64))},
       rule("buf.hostptr-mismatch")},
  };
}

Points<Mistake> other_mistakes() {
  constexpr Flags unknown_bit = Flags{1} << 20;
  const auto unset_argument = [] {
    const auto add_to = kernel("basics", "add_to");
    const auto data = context().output(1);
    add_to.set_arg(0, data);
    queue().launch(add_to, {}, {{1}});
  };
  const auto foreign_kernel = [] {
    new_context().queue().launch(kernel("basics", "touch"), {context().output(1)}, {{1}});
  };
  return {

      {"context_without_devices", {{CL_INVALID_VALUE}, [] { new_context({}); }}, rule("gen.context-args")},
      {"unknown_queue_property", {{CL_INVALID_VALUE}, [] { context().queue(unknown_bit); }}, rule("queue.properties")},
      {"buffer_of_another_context",
       {{CL_INVALID_CONTEXT}, [] { queue().read(new_context().buffer(noise(64))); }},
       rule("buf.context")},
      {"unknown_kernel", {{CL_INVALID_KERNEL_NAME}, [] { kernel("basics", "absent"); }}, rule("kernel.create")},
      {"kernel_before_the_build",
       {{CL_INVALID_PROGRAM_EXECUTABLE}, [] { std::ignore = context().program(source("value")).kernel("report"); }},
       rule("kernel.create")},
      {"unset_argument", {{CL_INVALID_KERNEL_ARGS}, unset_argument}, rule("ndrange.args-unset")},
      {"kernel_of_another_context", {{CL_INVALID_CONTEXT}, foreign_kernel}, rule("ndrange.context")},
  };
}

void expect_reported(const Mistake& mistake) {
  EXPECT_THAT(attempt(mistake.make), FailsWith(mistake.codes));

  EXPECT_THAT(queue().read(context().buffer(noise(16))), IsBytes(noise(16))) << "after the error";
}

}  // namespace

SWEEP(ErrorMapping, BadBufferIsReported, buffer_mistakes()) { expect_reported(point); }

SWEEP(ErrorMapping, BadCallIsReported, other_mistakes()) { expect_reported(point); }

CASE(ErrorMapping, AbsentDeviceTypeIsAnErrorOrAnEmptyList, rule("gen.no-device"), posing_as("small-gpu")) {
  Names names;

  const auto result = TRY(names = list_devices(CL_DEVICE_TYPE_ACCELERATOR));

  EXPECT_THAT(result, AnyOf(Succeeds(), FailsWith(CL_DEVICE_NOT_FOUND)));
  EXPECT_THAT(names, IsEmpty());
}

CASE(ErrorMapping, SameMistakeTwiceGivesTheSameFailure, rule("wrapper.goes-on")) {
  const auto first = TRY(kernel("basics", "absent")).failed();
  kernel("basics", "touch");

  const auto second = TRY(kernel("basics", "absent")).failed();

  expect_of_message(second.text() == first.text(), second, "the same failure as the first time", "another text");
  expect_that(second.code == first.code, second.symptom("the same code as the first time"));
}

}  // namespace clcompat
