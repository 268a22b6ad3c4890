// Legal ranges: every work-item runs once, with the ids that it should have.
#include <functional>
#include <numeric>

#include "api/case.hpp"

namespace clcompat {
namespace {

std::size_t item_count(const Sizes& sizes) {
  return std::accumulate(sizes.begin(), sizes.end(), std::size_t{1}, std::multiplies());
}

// What the kernel record_ids writes.
Ints expected_ids(const Range& range) {
  const auto padded = [](Sizes sizes, std::size_t filler) {
    sizes.resize(3, filler);
    return sizes;
  };
  const auto global = padded(range.global, 1);
  const auto local = padded(range.local.value_or(Sizes{}), 1);
  const auto offset = padded(range.offset.value_or(Sizes{}), 0);
  Sizes ids;
  for (std::size_t item = 0; item < item_count(global); ++item) {
    const Sizes at{item % global[0], item / global[0] % global[1], item / global[0] / global[1]};
    for (std::size_t d = 0; d < 3; ++d) {
      ids.insert(ids.end(), {at[d] + offset[d], at[d] % local[d], at[d] / local[d], global[d], local[d],
                             global[d] / local[d], offset[d]});
    }
  }
  return {ids.begin(), ids.end()};
}

Points<Range> shaped_ranges() {
  const auto any_rank = each_form("launch", {"default", "functor", "in_groups"});
  const auto with_offset = combine({rule("ndrange.offset"), each_form("launch", {"default", "functor"})});
  const auto one_dimension = Traits{.forms = {"one_dimension"}};
  return {{"one_item", {{1}, {{1}}}, combine({any_rank, rule("ndrange.task"), {.forms = {"one_dimension", "task"}}})},
          {"one_dimension", {{12}, {{4}}}, combine({any_rank, one_dimension})},
          {"two_dimensions", {{6, 4}, {{3, 2}}}, any_rank},
          {"three_dimensions", {{4, 3, 4}, {{2, 1, 2}}}, any_rank},
          {"last_dimension_of_one", {{4, 2, 1}, {{2, 2, 1}}}, any_rank},
          {"offset", {{12}, {{4}}, {{5}}}, combine({with_offset, one_dimension})},
          {"offset_in_three_dimensions", {{4, 3, 4}, {{2, 1, 2}}, {{1, 20, 300}}}, with_offset}};
}

Points<Sizes> ranges_without_local_size() {
  return {{"one_item", {1}},
          {"prime", {1009}},
          {"large", {1 << 16}},
          {"two_dimensions", {33, 17}},
          {"three_dimensions", {5, 7, 3}}};
}

void expect_each_item_once(const Range& range, const Kernel& visit = kernel("work_groups", "visit")) {
  const auto count = item_count(range.global);
  const auto visits = context().buffer(bytes(4 * count, 0));
  queue().launch(visit, {visits, static_cast<int>(count)}, range);
  EXPECT_THAT(queue().read(visits), IsBytes(bytes_of(Ints(count, 1))));
}

const Need non_uniform_groups{"non-uniform work-groups", [](const Device& device) {
                                return device.version() >= 300
                                           ? device.number(CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT) != 0
                                           : device.version() >= 200;
                              }};

std::string newest_language() { return device().version() >= 300 ? "-cl-std=CL3.0" : "-cl-std=CL2.0"; }

}  // namespace

SWEEP(WorkGroupLimits, ItemsSeeTheirIds, shaped_ranges(), rule("ndrange.ids"), needs(opencl_1_1), needs(groups_of(8))) {
  const auto count = item_count(point.global);
  const auto ids = context().output(21 * count);

  queue().launch(kernel("work_groups", "record_ids"), {ids, static_cast<int>(count)}, point);

  EXPECT_THAT(queue().read(ids), IsBytes(bytes_of(expected_ids(point))));
}

SWEEP(WorkGroupLimits, DriverGetsTheRange, shaped_ranges(), rule("wrapper.unchanged"), needs(opencl_1_1),
      needs(groups_of(8))) {
  const auto out = context().output(1);

  queue().launch(kernel("basics", "touch"), {out}, point);
  queue().finish();

  if (!calls().named("clEnqueueTask").empty()) return note("launched as a task, which has no sizes");
  expect_sent(calls(), "clEnqueueNDRangeKernel",
              {{"global_work_size", point.global}, {"local_work_size", point.local.value_or(Sizes{})}});
  if (!point.offset && calls().sent_to("clEnqueueNDRangeKernel")["global_work_offset"].is_null()) return;
  expect_sent(calls(), "clEnqueueNDRangeKernel",
              {{"global_work_offset", point.offset.value_or(Sizes(point.global.size()))}});
}

CASE(WorkGroupLimits, CallersSizeListsAreLeftAlone, rule("wrapper.leaves-arguments"), wrapper_only(),
     needs(groups_of(4)), each_form("launch", {"default", "functor", "in_groups"})) {
  const auto out = context().output(1);

  const auto afterwards = queue().launch(kernel("basics", "touch"), {out}, {{8, 6}, {{2, 2}}});
  queue().finish();

  if (afterwards.is_null()) skip(Lack::wrapper, "the wrapper cannot alter its caller's sizes");
  EXPECT_EQ(afterwards, Json(std::vector{form_of("launch") == "in_groups" ? Sizes{4, 3} : Sizes{8, 6}, Sizes{2, 2}}));
}

SWEEP(WorkGroupLimits, WithoutALocalSizeEachItemRunsOnce, ranges_without_local_size(), rule("ndrange.local-null"),
      needs(opencl_1_1), each_form("launch", {"default", "functor"})) {
  expect_each_item_once({point});
}

CASE(WorkGroupLimits, AbsentLocalSizeStaysAbsent, rule("wrapper.unchanged"),
     each_form("launch", {"default", "functor", "one_dimension"})) {
  const auto out = context().output(1);

  queue().launch(kernel("basics", "touch"), {out}, {{3072}});  // which every usual guess divides
  queue().finish();

  expect_sent(calls(), "clEnqueueNDRangeKernel", {{"local_work_size", Json()}});
}

CASE(WorkGroupLimits, SizesAbove32BitsAreNotTruncated, rule("wrapper.unchanged"), needs(opencl_1_1),
     each_form("launch", {"default", "functor", "one_dimension"})) {
  constexpr std::size_t huge = (std::size_t{1} << 32) + 8;
  const auto touch = kernel("basics", "touch");
  const auto out = context().output(1);
  const auto own_queue = queue();

  // The layer stops the launch: only what the driver would have got matters.
  const auto result = TRY_WITH(failing("clEnqueueNDRangeKernel", CL_INVALID_GLOBAL_WORK_SIZE),
                               own_queue.launch(touch, {out}, {{huge}, {{1}}, {{huge}}}));

  if (result.calls.named("clEnqueueNDRangeKernel").empty()) return note("the wrapper refuses such sizes itself");
  expect_sent(result.calls, "clEnqueueNDRangeKernel",
              {{"global_work_size", Sizes{huge}}, {"global_work_offset", Sizes{huge}}});
}

CASE(WorkGroupLimits, KernelsLargestGroupLaunches, rule("wg.kernel-size"), needs(opencl_1_1),
     each_form("launch", {"default", "functor", "in_groups"})) {
  const auto visit = kernel("work_groups", "visit");
  const auto largest = visit.largest_group();
  EXPECT_LE(visit.number(CL_KERNEL_WORK_GROUP_SIZE), device().max_group_size());

  expect_each_item_once({{2 * largest}, {{largest}}}, visit);
}

CASE(WorkGroupLimits, SizeOffThePreferredMultipleLaunches, rule("wg.preferred"), needs(opencl_1_1),
     needs(groups_of(3))) {
  const auto visit = kernel("work_groups", "visit");
  EXPECT_GE(visit.number(CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE), 1U);

  expect_each_item_once({{9}, {{3}}}, visit);
}

CASE(WorkGroupLimits, RelaunchUsesTheNewRange, rule("wrapper.no-stale-state"), needs(opencl_1_1), needs(groups_of(4)),
     each_form("launch", {"default", "functor"})) {
  const auto visit = kernel("work_groups", "visit");

  expect_each_item_once({{12}, {{4}}, {{5}}}, visit);
  expect_each_item_once({{3, 5}}, visit);

  expect_sent(calls(), "clEnqueueNDRangeKernel", {{"local_work_size", Json()}});
}

CASE(WorkGroupLimits, LastGroupHoldsTheRemainder, rules({"ndrange.nonuniform", "ndrange.nonuniform-shape"}),
     needs(non_uniform_groups), each_form("launch", {"default", "functor"})) {
  const auto sizes = context().output(12);

  queue().launch(shared_program("non_uniform", {newest_language()}).kernel("group_sizes"), {sizes}, {{6}, {{4}}});

  EXPECT_THAT(queue().read_ints(sizes), ElementsAre(4, 4, 4, 4, 4, 4, 4, 4, 2, 4, 2, 4));
}

CASE(WorkGroupLimits, UniformOptionBringsBackDivisibility, rule("opt.uniform"), needs(non_uniform_groups)) {
  const auto program = shared_program("non_uniform", {newest_language(), "-cl-uniform-work-group-size"});
  const auto sizes = context().output(16);

  EXPECT_THAT(TRY(queue().launch(program.kernel("group_sizes"), {sizes}, {{6}, {{4}}})),
              FailsWith(CL_INVALID_WORK_GROUP_SIZE));
  queue().finish();
}

CASE(WorkGroupLimits, AskingTheKernelMakesALargeLaunchPortable, rules({"wg.kernel-size", "wg.local-mem"}),
     scenario("many-threads-fail"), posing_as("one-group-gpu")) {
  const auto visit = kernel("work_groups", "visit");
  const auto largest = visit.largest_group();
  const auto visits = context().buffer(bytes(4, 0));

  EXPECT_THAT(TRY(queue().launch(visit, {visits, 1}, {{1 << 14}})), FailsWith(CL_INVALID_WORK_GROUP_SIZE));

  expect_each_item_once({{(1 << 14) / largest * largest}, {{largest}}}, visit);
  EXPECT_LE(visit.number(CL_KERNEL_LOCAL_MEM_SIZE), device().number(CL_DEVICE_LOCAL_MEM_SIZE));
}

}  // namespace clcompat
