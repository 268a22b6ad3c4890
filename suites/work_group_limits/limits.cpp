// Ranges that break a limit, required sizes, and local memory.
#include <limits>

#include "api/case.hpp"

namespace clcompat {
namespace {

Attempt try_touch(const Range& range) {
  const auto touch = kernel("basics", "touch");
  const auto out = context().output(1);
  auto result = TRY(queue().launch(touch, {out}, range));
  queue().finish();
  return result;
}

Traits launch_forms() { return each_form("launch", {"default", "functor"}); }

// Where a profile supplies limits that are far enough apart to break one alone.
Points<int> real_and_small() { return {{"real", 0}, {"small_gpu", 0, posing_as("small-gpu")}}; }

}  // namespace

CASE(WorkGroupLimits, DeviceMeetsTheMinimums, rule("wg.minimums"), needs(opencl_1_1), needs(full_profile)) {
  EXPECT_GE(device_handle().number(CL_DEVICE_MAX_WORK_GROUP_SIZE), 1U);
  EXPECT_THAT(Sizes(device_handle().info(CL_DEVICE_MAX_WORK_ITEM_SIZES)),
              Meaning("three or more sizes above 0", AllOf(testing::SizeIs(testing::Ge(3)), Each(testing::Ge(1U)))));
  EXPECT_GE(device_handle().number(CL_DEVICE_LOCAL_MEM_SIZE), 32U * 1024);
  EXPECT_GE(device_handle().number(CL_DEVICE_MAX_PARAMETER_SIZE), 1024U);
}

SWEEP(WorkGroupLimits, GroupAboveTheDevicesLimitIsRefused, real_and_small(), rule("ndrange.group-total"),
      launch_forms()) {
  const auto width = device().max_item_sizes().at(0);
  const Sizes local{width, device().max_group_size() / width + 1};
  if (local[1] > device().max_item_sizes().at(1)) skip(Lack::device, "no group is too large in total alone");

  EXPECT_THAT(try_touch({local, local}), FailsWith(CL_INVALID_WORK_GROUP_SIZE));
}

SWEEP(WorkGroupLimits, DimensionAboveItsLimitIsRefused, real_and_small(), rule("ndrange.item-size"), launch_forms()) {
  const Sizes local{1, 1, device().max_item_sizes().at(2) + 1};
  std::vector codes{CL_INVALID_WORK_ITEM_SIZE};
  if (local[2] > kernel("basics", "touch").largest_group()) codes.push_back(CL_INVALID_WORK_GROUP_SIZE);

  EXPECT_THAT(try_touch({local, local}), FailsWith(codes));
}

SWEEP(WorkGroupLimits, GroupAboveTheKernelsLimitIsRefused,
      (Points<int>{{"real", 0}, {"low_limit", 0, posing_as("low-kernel-limit")}}), rule("ndrange.group-kernel"),
      launch_forms()) {
  const auto size = 2 * kernel("basics", "touch").largest_group();
  if (size > std::min(device().max_group_size(), device().max_item_sizes().at(0)))
    skip(Lack::device, "the kernel's limit is the device's");

  EXPECT_THAT(try_touch({{size}, {{size}}}), FailsWith({CL_INVALID_WORK_GROUP_SIZE, CL_OUT_OF_RESOURCES}));
}

CASE(WorkGroupLimits, OversizedGroupIsNotShrunkInSilence, rule("wrapper.unchanged"), posing_as("small-gpu"),
     launch_forms()) {
  const Sizes twice{2 * device().max_group_size()};

  EXPECT_THAT(try_touch({twice, twice}), FailsWith({CL_INVALID_WORK_GROUP_SIZE, CL_INVALID_WORK_ITEM_SIZE}));
}

CASE(WorkGroupLimits, KernelsLimitIsNotTheDevices, rule("wrapper.unchanged"), posing_as("low-kernel-limit"),
     each_form("get_info", {"default", "named"})) {
  EXPECT_LT(kernel("basics", "touch").number(CL_KERNEL_WORK_GROUP_SIZE), device().max_group_size());
}

CASE(WorkGroupLimits, LocalSizeThatDoesNotDivideIsRefused, rule("ndrange.uniform"), needs(groups_of(4)),
     each_form("launch", {"default", "functor", "one_dimension"})) {
  EXPECT_THAT(try_touch({{8}, {{4}}}), Succeeds());

  EXPECT_THAT(try_touch({{10}, {{4}}}), FailsWith(CL_INVALID_WORK_GROUP_SIZE));
}

CASE(WorkGroupLimits, LocalSizeAboveTheGlobalIsRefused, rule("ndrange.uniform"), needs(groups_of(4)), launch_forms()) {
  EXPECT_THAT(try_touch({{2}, {{4}}}), FailsWith(CL_INVALID_WORK_GROUP_SIZE));
}

CASE(WorkGroupLimits, ZeroInTheLocalSizeIsRefused, rule("ndrange.local-zero"), needs(opencl(310))) {
  EXPECT_THAT(try_touch({{4, 4}, {{2, 0}}}), FailsWith(CL_INVALID_WORK_GROUP_SIZE));
}

CASE(WorkGroupLimits, TooManyDimensionsAreRefused, rule("ndrange.dims")) {
  EXPECT_THAT(try_touch({Sizes(device().max_item_sizes().size() + 1, 1)}), FailsWith(CL_INVALID_WORK_DIMENSION));
}

SWEEP(WorkGroupLimits, EmptyRangeIsRefusedBeforeOpenCL21,
      (Points<int>{{"real", 0}, {"posed", 0, posing_as("opencl-1.2")}}), rule("ndrange.global-zero-old"),
      needs(before_opencl(210)), launch_forms()) {
  EXPECT_THAT(try_touch({{0}}), FailsWith(CL_INVALID_GLOBAL_WORK_SIZE));
}

CASE(WorkGroupLimits, EmptyRangeRunsNothingFromOpenCL21, rule("ndrange.global-zero-new"), needs(opencl_2_1),
     launch_forms()) {
  const auto out = context().output(1);
  Event done;

  queue().launch(kernel("basics", "touch"), {out}, {{0}}, {.event = &done});
  done.wait();

  EXPECT_THAT(queue().read_ints(out), ElementsAre(poison_int));
}

CASE(WorkGroupLimits, OverflowingOffsetIsRefused, rule("ndrange.offset-bad"), needs(opencl_1_1)) {
  const auto largest = std::numeric_limits<std::size_t>::max() >> (64 - device().number(CL_DEVICE_ADDRESS_BITS));

  EXPECT_THAT(try_touch({{4}, {{1}}, {{largest - 1}}}), FailsWith(CL_INVALID_GLOBAL_OFFSET));
}

CASE(WorkGroupLimits, OffsetOnOpenCL10IsRefused, rule("ndrange.offset-bad"), posing_as("opencl-1.0"), launch_forms()) {
  EXPECT_THAT(try_touch({{4}, {{1}}, {{4}}}), FailsWith(CL_INVALID_GLOBAL_OFFSET));
}

CASE(WorkGroupLimits, RequiredSizeIsReported, rule("wg.compile-size"), needs(opencl_1_1),
     each_form("get_info", {"default", "named"})) {
  EXPECT_EQ(kernel("work_groups", "groups_of_four").info(CL_KERNEL_COMPILE_WORK_GROUP_SIZE), Json({4, 1, 1}));
  EXPECT_EQ(kernel("work_groups", "hinted").info(CL_KERNEL_COMPILE_WORK_GROUP_SIZE), Json({0, 0, 0}));
}

CASE(WorkGroupLimits, RequiredSizeLaunchesInOneDimension, rule("ndrange.reqd-dims"), needs(opencl_1_1),
     needs(groups_of(4)), launch_forms()) {
  const auto sizes = context().output(8);

  queue().launch(kernel("work_groups", "groups_of_four"), {sizes}, {{8}, {{4}}});

  EXPECT_THAT(queue().read_ints(sizes), Each(4));
}

CASE(WorkGroupLimits, HintedSizeBindsNothing, rule("ndrange.reqd-dims"), needs(opencl_1_1), needs(groups_of(4))) {
  const auto sizes = context().output(8);

  queue().launch(kernel("work_groups", "hinted"), {sizes}, {{8}, {{2}}});

  EXPECT_THAT(queue().read_ints(sizes), Each(2));
}

CASE(WorkGroupLimits, OtherThanTheRequiredSizeIsRefused, rule("ndrange.reqd-mismatch"), needs(opencl_1_1),
     needs(groups_of(4)), launch_forms()) {
  const auto sizes = context().output(8);

  EXPECT_THAT(TRY(queue().launch(kernel("work_groups", "groups_of_four"), {sizes}, {{8}, {{2}}})),
              FailsWith(CL_INVALID_WORK_GROUP_SIZE));
  queue().finish();
}

CASE(WorkGroupLimits, RequiredSizeIsUsedOrDemanded, rule("ndrange.reqd-null"), needs(opencl_1_1), needs(groups_of(4)),
     launch_forms()) {
  const auto sizes = context().output(8);

  const auto result = TRY(queue().launch(kernel("work_groups", "groups_of_four"), {sizes}, {{8}}));

  EXPECT_THAT(result, AnyOf(Succeeds(), FailsWith(CL_INVALID_WORK_GROUP_SIZE)));
  EXPECT_THAT(queue().read_ints(sizes), Each(result.failure ? poison_int : 4));
}

CASE(WorkGroupLimits, LocalMemoryServesEachGroup, rule("arg.local"), needs(opencl_1_1), needs(groups_of(4)),
     each_form("launch", {"default", "functor", "in_groups"})) {
  const auto data = context().buffer(bytes_of(counting(8)));

  queue().launch(kernel("work_groups", "reverse_groups"), {data, Arg::local(16)}, {{8}, {{4}}});

  EXPECT_THAT(queue().read_ints(data), ElementsAre(3, 2, 1, 0, 7, 6, 5, 4));
}

CASE(WorkGroupLimits, LocalArrayCountsAsLocalMemory, rule("wg.local-mem"), needs(opencl_1_1)) {
  EXPECT_GE(kernel("work_groups", "uses_local_array").number(CL_KERNEL_LOCAL_MEM_SIZE), 1024U);
}

CASE(WorkGroupLimits, LocalMemoryQueryFollowsTheArgument, rule("wg.local-mem"), needs(opencl_1_1),
     each_form("get_info", {"default", "named"})) {
  const auto reverse = kernel("work_groups", "reverse_groups");
  reverse.set_arg(1, Arg::local(1024));
  EXPECT_GE(reverse.number(CL_KERNEL_LOCAL_MEM_SIZE), 1024U);

  reverse.set_arg(1, Arg::local(8192));

  EXPECT_GE(reverse.number(CL_KERNEL_LOCAL_MEM_SIZE), 8192U);
}

CASE(WorkGroupLimits, TooMuchLocalMemoryIsReported, rules({"wrapper.error-arrives", "ndrange.local-mem"}),
     posing_as("small-gpu"), launch_forms()) {
  const auto data = context().buffer(bytes_of(counting(4)));
  const auto too_much = Arg::local(device().number(CL_DEVICE_LOCAL_MEM_SIZE) + 1024);

  const auto result = TRY(queue().launch(kernel("work_groups", "reverse_groups"), {data, too_much}, {{4}, {{1}}}));
  queue().finish();

  const bool refused = result.failure || result.calls.first_failure() == CL_OUT_OF_RESOURCES;
  if (!refused) skip(Lack::device, "the driver does not count local arguments, so the profile cannot refuse");
  EXPECT_THAT(result, FailsWith(CL_OUT_OF_RESOURCES));
}

CASE(WorkGroupLimits, GlobalSizeQueryIsRefusedForOrdinaryKernels, rule("wg.global-size"), needs(opencl_1_2)) {
  EXPECT_THAT(TRY(kernel("basics", "touch").info(CL_KERNEL_GLOBAL_WORK_SIZE)), FailsWith(CL_INVALID_VALUE));
}

CASE(WorkGroupLimits, GlobalSizeQueryReachesTheDriver, rules({"wrapper.unchanged", "wg.global-size"}),
     needs(opencl_1_2), each_form("get_info", {"default", "named"})) {
  const auto touch = kernel("basics", "touch");
  Json sizes;

  // Only a built-in kernel or a custom device has an answer, so the layer gives one.
  const auto result = TRY_WITH(answering(CL_KERNEL_GLOBAL_WORK_SIZE, bytes_of(Sizes{640, 480, 1})),
                               sizes = touch.info(CL_KERNEL_GLOBAL_WORK_SIZE));

  EXPECT_THAT(result, Succeeds());
  EXPECT_EQ(sizes, Json({640, 480, 1}));
}

CASE(WorkGroupLimits, QueryAboutAForeignDeviceIsRefused, rule("wg.device-arg"), two_devices()) {
  const auto foreign = second_device();

  EXPECT_THAT(TRY(kernel("basics", "touch").info_for(foreign, CL_KERNEL_WORK_GROUP_SIZE)),
              FailsWith(CL_INVALID_DEVICE));
}

}  // namespace clcompat
