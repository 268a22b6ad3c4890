// Reads, writes, copies and fills.
#include "api/case.hpp"

namespace clcompat {
namespace {

struct Span {
  std::size_t offset;
  std::size_t size;
};

// Of a buffer of 256 bytes. The range forms move whole 32-bit integers.
Points<Span> spans(const std::string& operation) {
  const auto both = each_form(operation, {"default", "range"});
  const auto bytewise = each_form(operation, {"default"});
  return {{"whole", {0, 256}, both}, {"start", {0, 16}, both},  {"middle", {100, 60}, both},
          {"end", {248, 8}, both},   {"odd", {3, 7}, bytewise}, {"last_byte", {255, 1}, bytewise}};
}

Points<std::size_t> pattern_sizes() {
  Points<std::size_t> points;
  for (std::size_t size = 1; size <= 128; size *= 2) points.push_back({std::to_string(size), size});
  return points;
}

Points<Flags> creation_flags() {
  return {{"copy", CL_MEM_READ_WRITE},
          {"no_access_flag", 0},
          {"read_only", CL_MEM_READ_ONLY},
          {"write_only", CL_MEM_WRITE_ONLY},
          {"alloc_and_copy", CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR},
          {"use", CL_MEM_READ_WRITE | CL_MEM_USE_HOST_PTR}};
}

struct BadTransfer {
  Flags flags;
  int code;
  std::function<void(const Buffer&)> make;
};

// Each on a buffer of 256 bytes.
Points<BadTransfer> bad_transfers() {
  const auto host_flags = combine({rule("buf.rw-host-flags"), needs(opencl_1_2)});
  const auto fill_range = combine({rule("buf.fill-range"), needs(opencl_1_2)});
  const auto invalid = [](const auto& make) { return BadTransfer{CL_MEM_READ_WRITE, CL_INVALID_VALUE, make}; };
  const auto read = [](const Buffer& buffer) { queue().read(buffer); };
  const auto write = [](const Buffer& buffer) { queue().write(buffer, noise(4)); };
  const auto copy_to_other = [](Copy copy) {
    return [=](const Buffer& buffer) { queue().copy(buffer, context().empty_buffer(256), copy); };
  };
  const auto fill = [](std::size_t pattern, Transfer span) {
    return [=](const Buffer& buffer) { queue().fill(buffer, noise(pattern), span); };
  };
  return {
      {"read_past_the_end", invalid([](const Buffer& buffer) {
         queue().read(buffer, {252, 8});
       }),
       rule("buf.rw-bounds")},
      {"write_past_the_end", invalid([](const Buffer& buffer) { queue().write(buffer, noise(8), {252}); }),
       rule("buf.rw-bounds")},
      {"read_above_4GiB", invalid([](const Buffer& buffer) {
         queue().read(buffer, {std::size_t{1} << 32, 8});
       }),
       rule("buf.rw-bounds")},
      {"read_of_host_write_only", {CL_MEM_HOST_WRITE_ONLY, CL_INVALID_OPERATION, read}, host_flags},
      {"read_of_no_access", {CL_MEM_HOST_NO_ACCESS, CL_INVALID_OPERATION, read}, host_flags},
      {"write_to_host_read_only", {CL_MEM_HOST_READ_ONLY, CL_INVALID_OPERATION, write}, host_flags},
      {"copy_past_the_source", invalid(copy_to_other({252, 0, 8})), rule("buf.copy-bounds")},
      {"copy_past_the_target", invalid(copy_to_other({0, 252, 8})), rule("buf.copy-bounds")},
      {"copy_onto_itself",
       {CL_MEM_READ_WRITE, CL_MEM_COPY_OVERLAP,
        [](const Buffer& buffer) {
          queue().copy(buffer, buffer, {0, 63, 64});
        }},
       rule("buf.copy-overlap")},
      {"pattern_of_three_bytes", invalid(fill(3, {0, 12})), combine({rule("buf.fill-pattern"), needs(opencl_1_2)})},
      {"fill_at_an_odd_offset", invalid(fill(4, {2, 8})), fill_range},
      {"fill_of_an_odd_size", invalid(fill(4, {0, 6})), fill_range},
      {"fill_past_the_end", invalid(fill(4, {252, 8})), fill_range},
  };
}

}  // namespace

SWEEP(Transfers, NewBufferHoldsItsHostData, creation_flags(), rules({"buf.copy-host", "buf.query"}),
      each_form("create_buffer", {"default", "typed", "from_host"})) {
  const auto buffer = context().buffer(noise(256), point);

  EXPECT_EQ(buffer.number(CL_MEM_SIZE), 256U);
  EXPECT_THAT(queue().read(buffer), IsBytes(noise(256)));
}

// Even a blocking write may be under way when it returns. The data would be stale only now and then, so the calls are
// judged.
CASE(Transfers, NewBufferIsReadyForAnyQueue, rule("buf.copy-host"),
     each_form("create_buffer", {"default", "typed", "from_host"})) {
  const auto seen = observe([] { context().buffer(noise(256)); });

  std::string pending;
  for (const auto& call : seen.all()) {
    if (call.name.starts_with("clEnqueue")) pending = call.name;
    if (call.name == "clFinish" || call.name == "clWaitForEvents") pending.clear();
  }
  expect_of_call(pending.empty(), pending, "a wait before the buffer is handed over", "none");
}

SWEEP(Transfers, CreationFlagsArriveUnchanged, creation_flags(), rule("buf.query")) {
  const auto given = (point & CL_MEM_USE_HOST_PTR) != 0 ? point : point | CL_MEM_COPY_HOST_PTR;
  const auto buffer = context().buffer(noise(256), point);

  EXPECT_THAT(buffer.number(CL_MEM_FLAGS), AnyOf(given, point == 0 ? given | CL_MEM_READ_WRITE : given));
}

CASE(Transfers, BufferWithEmptyPropertiesWorks, rule("buf.properties"), needs(opencl_3_0),
     in_form("create_buffer", "with_properties")) {
  EXPECT_THAT(queue().read(context().buffer(noise(256))), IsBytes(noise(256)));
}

SWEEP(Transfers, ReadGivesItsSpan, spans("read_buffer"), rule("buf.rw-blocking")) {
  const auto buffer = context().buffer(noise(256));

  EXPECT_THAT(queue().read(buffer, {point.offset, point.size}), IsBytes(part_of(noise(256), point.offset, point.size)));
}

SWEEP(Transfers, WriteChangesItsSpanAlone, spans("write_buffer"), rule("buf.rw-blocking")) {
  const auto buffer = context().buffer(noise(256));

  queue().write(buffer, noise(point.size, 2), {point.offset});

  EXPECT_THAT(queue().read(buffer), IsBytes(patched(noise(256), point.offset, noise(point.size, 2))));
}

CASE(Transfers, BlockingTransfersWait, rules({"wrapper.unchanged", "buf.rw-blocking"})) {
  const auto buffer = context().empty_buffer(256);

  expect_blocking(observe([&] { queue().write(buffer, noise(256)); }));
  expect_blocking(observe([&] { queue().read(buffer); }));
}

CASE(Transfers, LargeTransferArrivesWhole, rule("buf.rw-blocking")) {
  const auto data = repeated(noise(4099), 64);
  const auto buffer = context().empty_buffer(data.size());

  queue().write(buffer, data);

  EXPECT_THAT(queue().read(buffer), IsBytes(data));
}

CASE(Transfers, NonBlockingReadReturnsBeforeItRuns, rules({"wrapper.unchanged", "user.initial"}), needs(opencl_1_1)) {
  const auto buffer = context().buffer(noise(256));
  const auto gate = context().user_event();
  Event done;

  const auto pending = queue().start_read(buffer, {{{gate}}, &done});
  EXPECT_GT(done.status(), CL_COMPLETE);
  gate.set_status(CL_COMPLETE);
  done.wait();

  EXPECT_THAT(pending.data(), IsBytes(noise(256)));
}

CASE(Transfers, NonBlockingWriteKeepsItsHostMemory, rule("wrapper.keeps-host-memory"), needs(opencl_1_1),
     each_form("write_buffer", {"default", "temporary"})) {
  const auto buffer = context().empty_buffer(4096);
  const auto gate = context().user_event();
  Event done;

  queue().write(buffer, noise(4096), {.blocking = false}, {{{gate}}, &done});
  gate.set_status(CL_COMPLETE);
  done.wait();

  EXPECT_THAT(queue().read(buffer), IsBytes(noise(4096)));
}

CASE(Transfers, EmptyTransferSucceedsOrIsInvalid, rule("buf.zero-transfer")) {
  const auto buffer = context().buffer(noise(256));

  EXPECT_THAT(TRY(queue().copy(buffer, buffer, {0, 128, 0})), AnyOf(Succeeds(), FailsWith(CL_INVALID_VALUE)));

  EXPECT_THAT(queue().read(buffer), IsBytes(noise(256)));
}

CASE(Transfers, CopyKeepsItsTwoOffsetsApart, rule("buf.copy-bounds")) {
  const auto target = context().buffer(noise(256, 2));

  queue().copy(context().buffer(noise(256)), target, {.source_offset = 10, .target_offset = 100, .size = 50});

  EXPECT_THAT(queue().read(target), IsBytes(patched(noise(256, 2), 100, part_of(noise(256), 10, 50))));
}

CASE(Transfers, CopyWithoutASizeTakesTheSource, rule("buf.copy-bounds"),
     each_form("copy_buffer", {"default", "whole"})) {
  const auto target = context().buffer(noise(256, 2));

  queue().copy(context().buffer(noise(100)), target, {.size = 100});

  EXPECT_THAT(queue().read(target), IsBytes(patched(noise(256, 2), 0, noise(100))));
}

CASE(Transfers, CopyWithoutASizeFitsASmallerTarget, rule("wrapper.within-limits"), in_form("copy_buffer", "shorter")) {
  const auto target = context().buffer(noise(100, 2));

  queue().copy(context().buffer(noise(256)), target, {.size = 100});

  EXPECT_THAT(queue().read(target), IsBytes(part_of(noise(256), 0, 100)));
}

CASE(Transfers, AdjacentRangesOfOneBufferCanBeCopied, rule("buf.copy-overlap")) {
  const auto buffer = context().buffer(noise(128));

  queue().copy(buffer, buffer, {0, 64, 64});

  EXPECT_THAT(queue().read(buffer), IsBytes(repeated(part_of(noise(128), 0, 64), 2)));
}

CASE(Transfers, CopyDisregardsAccessFlags, rule("buf.copy-flags"), needs(opencl_1_2)) {
  const auto hidden = context().buffer(noise(64), CL_MEM_WRITE_ONLY | CL_MEM_HOST_NO_ACCESS);
  const auto target = context().empty_buffer(64, CL_MEM_READ_ONLY | CL_MEM_HOST_READ_ONLY);

  queue().copy(hidden, target, {.size = 64});

  EXPECT_THAT(queue().read(target), IsBytes(noise(64)));
}

SWEEP(Transfers, FillRepeatsItsPattern, pattern_sizes(), rule("buf.fill-pattern"), needs(opencl_1_2)) {
  const auto buffer = context().buffer(noise(512));

  queue().fill(buffer, noise(point, 2), {point, 2 * point});

  EXPECT_THAT(queue().read(buffer), IsBytes(patched(noise(512), point, repeated(noise(point, 2), 2))));
}

CASE(Transfers, FillOfARangeStaysInside, rule("buf.fill-range"), needs(opencl_1_2),
     each_form("fill_buffer", {"default", "range"})) {
  const auto buffer = context().buffer(noise(256));

  queue().fill(buffer, noise(4, 2), {40, 100});

  EXPECT_THAT(queue().read(buffer), IsBytes(patched(noise(256), 40, repeated(noise(4, 2), 25))));
}

CASE(Transfers, FillOfOneElementDisregardsHostFlags, rule("buf.fill-range"), needs(opencl_1_2),
     each_form("fill_buffer", {"default", "range"})) {
  const auto buffer = context().buffer(noise(16), CL_MEM_READ_WRITE | CL_MEM_HOST_READ_ONLY);

  queue().fill(buffer, noise(4, 2), {8, 4});

  EXPECT_THAT(queue().read(buffer), IsBytes(patched(noise(16), 8, noise(4, 2))));
}

CASE(Transfers, MigrationPassesItsFlagsAndKeepsTheContents, rule("wrapper.unchanged"), needs(opencl_1_2)) {
  const auto buffer = context().buffer(noise(256));

  queue().migrate({buffer}, CL_MIGRATE_MEM_OBJECT_HOST);

  EXPECT_THAT(queue().read(buffer), IsBytes(noise(256)));
  expect_sent(calls(), "clEnqueueMigrateMemObjects", {{"flags", CL_MIGRATE_MEM_OBJECT_HOST}});
}

CASE(Transfers, MigrationCoversEveryBuffer, rule("wrapper.unchanged"), needs(opencl_1_2)) {
  const std::vector buffers{context().buffer(noise(64)), context().buffer(noise(64))};

  queue().migrate(buffers, 0);
  queue().finish();

  std::vector<std::uint64_t> migrated;
  for (const auto& call : calls().named("clEnqueueMigrateMemObjects")) {
    for (const auto& handle : call.args["mem_objects"]) migrated.push_back(handle);
  }
  expect_of_call(testing::Value(migrated, UnorderedElementsAre(buffers[0].address(), buffers[1].address())),
                 "clEnqueueMigrateMemObjects", "the 2 buffers that were given",
                 fmt::format("a list of {}", migrated.size()));
}

SWEEP(Transfers, BadTransferIsRefused, bad_transfers()) {
  const auto buffer = context().buffer(noise(256), point.flags);

  EXPECT_THAT(TRY(point.make(buffer)), FailsWith(point.code));
  queue().finish();
}

}  // namespace clcompat
