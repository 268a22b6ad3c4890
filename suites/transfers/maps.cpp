#include "api/case.hpp"

namespace clcompat {
namespace {

Traits map_forms() { return each_form("map_buffer", {"default", "typed"}); }

Points<Flags> storage_kinds() {
  return {{"device", CL_MEM_READ_WRITE},
          {"alloc_host_ptr", CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR},
          {"use_host_ptr", CL_MEM_READ_WRITE | CL_MEM_USE_HOST_PTR, rule("map.use-host")}};
}

// A map that the driver should have refused is given back.
Attempt try_map(const Buffer& buffer, Flags flags, const Transfer& span) {
  return TRY(queue().unmap(queue().map(buffer, flags, span)), queue().finish());
}

}  // namespace

SWEEP(Transfers, MapShowsCurrentData, storage_kinds(), rule("map.contents"), map_forms()) {
  const auto buffer = context().buffer(bytes(256, 0), point);
  queue().write(buffer, noise(256));

  const auto mapping = queue().map(buffer, CL_MAP_READ, {32, 64});
  queue().unmap(mapping);
  queue().finish();

  EXPECT_THAT(mapping.contents, IsBytes(part_of(noise(256), 32, 64)));
}

SWEEP(Transfers, WriteThroughAMapReachesTheBuffer, storage_kinds(), rule("map.contents"), map_forms()) {
  const auto buffer = context().buffer(noise(256), point);

  const auto mapping = queue().map(buffer, CL_MAP_WRITE, {32, 64});
  mapping.write(noise(64, 2));
  queue().unmap(mapping);

  EXPECT_THAT(queue().read(buffer), IsBytes(patched(noise(256), 32, noise(64, 2))));
}

CASE(Transfers, DriverGetsTheMapsFlagsAndBytes, rule("wrapper.unchanged"), needs(opencl_1_2), map_forms()) {
  const auto buffer = context().buffer(noise(256));

  EXPECT_THAT(try_map(buffer, CL_MAP_WRITE_INVALIDATE_REGION, {32, 64}), Succeeds());

  expect_sent(calls(), "clEnqueueMapBuffer",
              {{"map_flags", CL_MAP_WRITE_INVALIDATE_REGION}, {"offset", 32}, {"size", 64}});
  expect_call_count(calls(), "clEnqueueUnmapMemObject", 1);
}

CASE(Transfers, ReadMapsMayOverlap, rule("map.overlap-write")) {
  const auto buffer = context().buffer(noise(256));

  const auto first = queue().map(buffer, CL_MAP_READ, {0, 128});
  const auto second = queue().map(buffer, CL_MAP_READ, {64, 128});
  queue().unmap(first);
  queue().unmap(second);
  queue().finish();

  EXPECT_THAT(second.contents, IsBytes(part_of(noise(256), 64, 128)));
}

CASE(Transfers, MapPastTheEndIsRefused, rule("map.range")) {
  const auto buffer = context().buffer(noise(250));

  EXPECT_THAT(try_map(buffer, CL_MAP_READ, {240, 12}), FailsWith(CL_INVALID_VALUE));
}

CASE(Transfers, InvalidatingMapCannotAlsoRead, rule("map.invalidate"), needs(opencl_1_2)) {
  EXPECT_THAT(try_map(context().buffer(noise(256)), CL_MAP_READ | CL_MAP_WRITE_INVALIDATE_REGION, {}),
              FailsWith(CL_INVALID_VALUE));
}

CASE(Transfers, MapObeysTheHostFlags, rule("map.host-flags"), needs(opencl_1_2)) {
  const auto buffer = context().buffer(noise(256), CL_MEM_HOST_READ_ONLY);
  EXPECT_THAT(try_map(buffer, CL_MAP_READ, {}), Succeeds());

  EXPECT_THAT(try_map(buffer, CL_MAP_WRITE, {}), FailsWith(CL_INVALID_OPERATION));
}

CASE(Transfers, UnmapGoesToTheQueueNamed, rule("wrapper.unchanged")) {
  const auto buffer = context().buffer(noise(256));
  const auto other = context().queue();

  other.unmap(queue().map(buffer, CL_MAP_READ));
  other.finish();

  expect_sent(calls(), "clEnqueueUnmapMemObject", {{"command_queue", other.address()}});
}

}  // namespace clcompat
