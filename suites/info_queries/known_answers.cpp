// Queries whose answers a case knows, so that they need no layer and catch a wrapper that answers from its memory.
#include "api/case.hpp"

namespace clcompat {
namespace {

Traits both_query_forms() { return each_form("get_info", {"default", "named"}); }

}  // namespace

CASE(InfoQueries, NamesHoldNoTerminator, rule("gen.info-size"), both_query_forms()) {
  const std::string name = device_handle().info(CL_DEVICE_NAME);

  EXPECT_THAT(device().text(CL_DEVICE_NAME), HasSubstr(name));
  EXPECT_THAT(name, Not(IsEmpty()));
  EXPECT_EQ(kernel("basics", "add_to").info(CL_KERNEL_FUNCTION_NAME), "add_to");
}

CASE(InfoQueries, DeviceLimitsAreThoseOfTheCApi, rule("wrapper.unchanged"), both_query_forms()) {
  for (const cl_uint query :
       {CL_DEVICE_TYPE, CL_DEVICE_MEM_BASE_ADDR_ALIGN, CL_DEVICE_MAX_WORK_GROUP_SIZE, CL_DEVICE_LOCAL_MEM_SIZE}) {
    EXPECT_EQ(device_handle().number(query), device().number(query)) << "for query " << query;
  }
}

CASE(InfoQueries, AllDeviceTypesAreAskedForAsInC, rule("wrapper.unchanged")) {
  platform_handle();

  const auto seen = observe([] { list_devices(CL_DEVICE_TYPE_ALL); });

  expect_sent(seen, "clGetDeviceIDs", {{"device_type", CL_DEVICE_TYPE_ALL}});
}

CASE(InfoQueries, EachBufferAnswersForItself, rules({"buf.query", "wrapper.no-stale-state"}), both_query_forms()) {
  for (const std::size_t size : {64, 192, 128}) EXPECT_EQ(context().empty_buffer(size).number(CL_MEM_SIZE), size);
}

CASE(InfoQueries, QueueTellsItsProperties, rule("queue.properties"),
     each_form("create_queue", {"default", "default_device"})) {
  EXPECT_EQ(context().queue().number(CL_QUEUE_PROPERTIES), 0U);
  EXPECT_EQ(context().queue(CL_QUEUE_PROFILING_ENABLE).number(CL_QUEUE_PROPERTIES), Flags{CL_QUEUE_PROFILING_ENABLE});
}

CASE(InfoQueries, QueueOnOpenCL12TellsItsProperties, rule("queue.properties"), posing_as("opencl-1.2"),
     each_form("create_queue", {"default", "default_device"})) {
  EXPECT_EQ(context().queue(CL_QUEUE_PROFILING_ENABLE).number(CL_QUEUE_PROPERTIES), Flags{CL_QUEUE_PROFILING_ENABLE});
}

CASE(InfoQueries, OutOfOrderQueueIsGivenOrRefused, rule("queue.properties")) {
  constexpr Flags out_of_order = CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;

  if ((device().number(CL_DEVICE_QUEUE_PROPERTIES) & out_of_order) != 0) {
    EXPECT_EQ(context().queue(out_of_order).number(CL_QUEUE_PROPERTIES), out_of_order);
  } else {
    EXPECT_THAT(TRY(context().queue(out_of_order)), FailsWith(CL_INVALID_QUEUE_PROPERTIES));
  }
}

CASE(InfoQueries, QueueIsOnTheDeviceAskedFor, rule("wrapper.unchanged"), two_devices()) {
  const auto both = new_context({device_handle(), second_device()});

  for (const auto& member : {device_handle(), second_device()})
    EXPECT_TRUE(both.queue_on(member).related(CL_QUEUE_DEVICE).same_as(member));
  EXPECT_EQ(both.info(CL_CONTEXT_DEVICES).size(), 2U);
}

CASE(InfoQueries, ContextFromATypeTellsItsPlatform, rule("wrapper.unchanged"), in_form("create_context", "from_type")) {
  const auto properties = new_context().info(CL_CONTEXT_PROPERTIES);

  ASSERT_GE(properties.size(), 2U);
  EXPECT_EQ(properties[0], CL_CONTEXT_PLATFORM);
  EXPECT_EQ(properties[1], device_handle().info(CL_DEVICE_PLATFORM));
}

CASE(InfoQueries, KernelTellsItsArguments, rule("opt.arg-info"), needs(opencl_1_2), both_query_forms()) {
  const auto add_to = shared_program("basics", {"-cl-kernel-arg-info"}).kernel("add_to");

  EXPECT_EQ(add_to.number(CL_KERNEL_NUM_ARGS), 2U);
  EXPECT_EQ(add_to.info(CL_KERNEL_ARG_NAME, 0), "data");
  EXPECT_EQ(add_to.info(CL_KERNEL_ARG_NAME, 1), "amount");
}

}  // namespace clcompat
