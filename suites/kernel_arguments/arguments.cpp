#include <limits>

#include "api/case.hpp"

namespace clcompat {
namespace {

struct Scalar {
  const char* type;
  Bytes value;
  std::size_t compared = value.size();
};

// The values need every bit of their type.
Points<Scalar> scalars() {
  const auto point = [](const char* type, const auto& value) {
    return Point<Scalar>{type, {type, bytes_of_value(value)}};
  };
  return {
      point("char", std::int8_t{-127}),
      point("uchar", std::uint8_t{0xFE}),
      point("short", std::int16_t{-32767}),
      point("ushort", std::uint16_t{0xFEDC}),
      point("int", std::numeric_limits<std::int32_t>::min() + 1),
      point("uint", std::uint32_t{0xFEDCBA98}),
      point("long", std::numeric_limits<std::int64_t>::min() + 1),
      point("ulong", std::uint64_t{0xFEDCBA9876543211}),
      point("float", -1.00000012F),
      {"double", {"double", bytes_of_value(1.0000000000000002)}, needs(doubles)},
      point("int2", std::array{-1, 2}),
      {"float3", {"float3", bytes_of(Floats{1.5, -2.5, 3.5, 0}), 12}, combine({rule("arg.layout"), needs(opencl_1_1)})},
      point("float4", std::array{1.5F, -2.5F, 3.5F, 4.5F}),
      {"structure", {"bytes", bytes_of(Ints{-1, 0x3FC00000, 3})}}};
}

Kernel echo_of(const Scalar& scalar) {
  return kernel(std::string(scalar.type) == "double" ? "doubles" : "arguments", fmt::format("echo_{}", scalar.type));
}

Traits argument_forms() { return combine({each_form("launch", {"default", "functor"}), needs(opencl_1_1)}); }

struct BadArgument {
  const char* kernel;
  int index;
  std::function<Arg()> arg;
  std::vector<int> codes;
};

Points<BadArgument> bad_arguments() {
  const auto of_size = [](const char* type, std::size_t size) { return [=] { return Arg(type, bytes(size, 1)); }; };
  return {
      {"index_past_the_last", {"echo_int", 2, of_size("int", 4), {CL_INVALID_ARG_INDEX}}, rule("arg.index")},
      {"long_for_int", {"echo_int", 1, of_size("long", 8), {CL_INVALID_ARG_SIZE}}, rule("arg.size")},
      {"short_for_int", {"echo_int", 1, of_size("short", 2), {CL_INVALID_ARG_SIZE}}, rule("arg.size")},
      {"double_for_float", {"echo_float", 1, of_size("double", 8), {CL_INVALID_ARG_SIZE}}, rule("arg.size")},
      {"three_floats_for_float3", {"echo_float3", 1, of_size("bytes", 12), {CL_INVALID_ARG_SIZE}}, rule("arg.layout")},
      {"zero_int_for_buffer",
       {"echo_int", 0, [] { return Arg(0); }, {CL_INVALID_ARG_SIZE, CL_INVALID_MEM_OBJECT}},
       rule("arg.size")},
      {"local_for_int",
       {"echo_int", 1, [] { return Arg::local(4); }, {CL_INVALID_ARG_VALUE}},
       combine({rule("arg.local"), needs(before_opencl(310))})},
      {"empty_local",
       {"mixed", 5, [] { return Arg::local(0); }, {CL_INVALID_ARG_SIZE}},
       combine({rule("arg.local-zero"), needs(before_opencl(310))})}};
}

}  // namespace

SWEEP(KernelArguments, ValueArrivesBitForBit, scalars(), rule("arg.copied"), argument_forms()) {
  const auto echo = echo_of(point);
  const auto out = context().output(4);

  queue().launch(echo, {out, {point.type, point.value}}, {{1}});

  EXPECT_THAT(queue().read(out, {0, point.compared}), IsBytes(part_of(point.value, 0, point.compared)));
}

SWEEP(KernelArguments, DriverGetsTheValuesSize, scalars(), rule("wrapper.unchanged"), needs(opencl_1_1)) {
  const auto echo = echo_of(point);

  echo.set_arg(1, {point.type, point.value});

  expect_sent(calls(), "clSetKernelArg", {{"arg_size", point.value.size()}});
}

CASE(KernelArguments, DriverGetsTheLocalSizeInBytes, rule("wrapper.unchanged")) {
  kernel("scratch", "through_scratch").set_arg(1, Arg::local(8192));

  expect_sent(calls(), "clSetKernelArg", {{"arg_size", 8192}});
}

CASE(KernelArguments, LargeStructureArrivesWhole, rule("arg.copied"), argument_forms()) {
  const auto out = context().output(1);

  queue().launch(kernel("arguments", "last_of_large"), {out, {"bytes", bytes_of(counting(50, 1))}}, {{1}});

  EXPECT_THAT(queue().read_ints(out), ElementsAre(50));
}

CASE(KernelArguments, ValueThatDiffersOnlyInItsHighByteIsSet, rule("arg.copied"), argument_forms()) {
  const auto echo = kernel("arguments", "echo_int");
  const auto out = context().output(1);

  for (const int value : {7, 7 + (1 << 24)}) {
    queue().launch(echo, {out, value}, {{1}});

    EXPECT_THAT(queue().read_ints(out), ElementsAre(value));
  }
}

CASE(KernelArguments, MixedKindsKeepTheirPlaces, rule("arg.copied"), argument_forms()) {
  const auto out = context().output(5);
  const auto table = context().buffer(bytes_of(Ints{0, 33}), CL_MEM_READ_ONLY);
  const Arg a("char", bytes_of_value(std::int8_t{-11}));
  const Arg b("long", bytes_of_value(std::int64_t{22} << 32));
  const Arg d("short", bytes_of_value(std::int16_t{-44}));

  queue().launch(kernel("arguments", "mixed"), {out, a, b, table, d, Arg::local(16), 55.0F}, {{1}});

  EXPECT_THAT(queue().read_ints(out), ElementsAre(-11, 22, 33, -44, 55));
}

CASE(KernelArguments, NullBufferIsANullPointer, rule("arg.null-buffer"), argument_forms()) {
  const auto is_null = kernel("arguments", "is_null");
  const auto out = context().output(1);
  const auto other = context().output(1);
  queue().launch(is_null, {out, other}, {{1}});
  EXPECT_THAT(queue().read_ints(out), ElementsAre(0));

  queue().launch(is_null, {out, Arg::null_buffer()}, {{1}});

  EXPECT_THAT(queue().read_ints(out), ElementsAre(1));
}

CASE(KernelArguments, ArgumentsStayUntilSetAgain, rule("arg.copied")) {
  const auto add_to = kernel("basics", "add_to");
  const auto data = context().buffer(bytes_of(Ints{0}));
  add_to.set_arg(1, 10);
  add_to.set_arg(0, data);

  queue().launch(add_to, {}, {{1}});
  queue().launch(add_to, {}, {{1}});
  add_to.set_arg(1, 1);
  queue().launch(add_to, {}, {{1}});

  EXPECT_THAT(queue().read_ints(data), ElementsAre(21));
}

CASE(KernelArguments, LaunchOverridesAnArgumentSetBetween, rule("wrapper.no-stale-state"),
     each_form("launch", {"default", "functor"})) {
  const auto add_to = kernel("basics", "add_to");
  const auto data = context().buffer(bytes_of(Ints{0}));
  queue().launch(add_to, {data, 10}, {{1}});

  add_to.set_arg(1, 500);
  queue().launch(add_to, {data, 10}, {{1}});

  EXPECT_THAT(queue().read_ints(data), ElementsAre(20));
}

CASE(KernelArguments, TwoKernelsOfOneNameAreIndependent, rule("arg.copied")) {
  const auto first = kernel("basics", "add_to");
  const auto second = kernel("basics", "add_to");
  const auto data = context().buffer(bytes_of(Ints{0}));
  first.set_arg(0, data);
  first.set_arg(1, 1);

  queue().launch(second, {data, 100}, {{1}});
  queue().launch(first, {}, {{1}});

  EXPECT_THAT(queue().read_ints(data), ElementsAre(101));
}

CASE(KernelArguments, FailedSettingKeepsTheOldValue, rule("arg.after-error")) {
  const auto add_to = kernel("basics", "add_to");
  const auto data = context().buffer(bytes_of(Ints{0}));
  add_to.set_arg(0, data);
  add_to.set_arg(1, 10);

  EXPECT_THAT(TRY(add_to.set_arg(1, {"long", bytes(8, 1)})), Fails());
  queue().launch(add_to, {}, {{1}});

  EXPECT_THAT(queue().read_ints(data), ElementsAre(10));
}

CASE(KernelArguments, LaunchStopsAtABadArgument, rule("arg.size"), each_form("launch", {"default", "functor"})) {
  const auto add_to = kernel("basics", "add_to");
  const auto data = context().buffer(bytes_of(Ints{0}));
  queue().launch(add_to, {data, 10}, {{1}});

  EXPECT_THAT(TRY(queue().launch(add_to, {data, {"long", bytes(8, 1)}}, {{1}})), FailsWith(CL_INVALID_ARG_SIZE));

  EXPECT_THAT(queue().read_ints(data), ElementsAre(10));
}

CASE(KernelArguments, CloneStartsAlikeAndIsThenIndependent, rule("arg.clone"), needs(opencl_2_1)) {
  const auto original = kernel("basics", "add_to");
  const auto data = context().buffer(bytes_of(Ints{0}));
  original.set_arg(0, data);
  original.set_arg(1, 1);

  const auto clone = original.clone();
  clone.set_arg(1, 100);
  queue().launch(clone, {}, {{1}});
  queue().launch(original, {}, {{1}});

  EXPECT_THAT(queue().read_ints(data), ElementsAre(101));
}

CASE(KernelArguments, CloneIsAKernelLikeAnyOther, rule("arg.clone"), needs(opencl_2_1),
     each_form("launch", {"default", "functor"})) {
  const auto clone = kernel("basics", "add_to").clone();
  const auto data = context().buffer(bytes_of(Ints{0}));

  queue().launch(clone, {data, 7}, {{1}});

  EXPECT_THAT(queue().read_ints(data), ElementsAre(7));
  EXPECT_GE(clone.number(CL_KERNEL_WORK_GROUP_SIZE), 1U);
}

CASE(KernelArguments, BufferOfAnotherContextIsRefused, rule("arg.context"), needs(opencl(310))) {
  const auto foreign = new_context().empty_buffer(64);

  EXPECT_THAT(TRY(kernel("basics", "add_to").set_arg(0, foreign)), FailsWith(CL_INVALID_CONTEXT));
}

CASE(KernelArguments, BoolParameterDoesNotBuild, rule("arg.forbidden-types")) {
  const auto program = context().program("kernel void report(global int* out, bool flag) { out[0] = flag; }");

  EXPECT_THAT(TRY(program.build()), FailsWith(CL_BUILD_PROGRAM_FAILURE));
}

SWEEP(KernelArguments, BadArgumentIsRefused, bad_arguments(), needs(opencl_1_1)) {
  const auto target = kernel("arguments", point.kernel);

  EXPECT_THAT(TRY(target.set_arg(point.index, point.arg())), FailsWith(point.codes));
}

}  // namespace clcompat
