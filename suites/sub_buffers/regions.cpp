// Where a sub-buffer lies: aliasing, alignment, bounds and nesting.
#include "api/case.hpp"

namespace clcompat {
namespace {

Traits sub_buffer_forms() {
  return combine({needs(opencl_1_1), each_form("create_sub_buffer", {"default", "slice", "slice_from_end", "typed"})});
}

// A slice clamps to its parent, as in the language that it comes from, so only explicit regions can be out of bounds.
Traits region_forms() { return combine({needs(opencl_1_1), each_form("create_sub_buffer", {"default", "typed"})}); }

}  // namespace

CASE(SubBuffers, WriteShowsThroughParent, rules({"subbuf.alias", "subbuf.align-bits"}), sub_buffer_forms()) {
  const auto step = device().base_alignment_bytes();
  const auto parent = context().buffer(bytes(3 * step, 0xAA));

  queue().write(parent.sub_buffer(step, step), bytes(step, 0x11));

  EXPECT_THAT(queue().read(parent), IsRuns({{step, 0xAA}, {step, 0x11}, {step, 0xAA}}));
}

CASE(SubBuffers, ParentsLaterWriteShowsThrough, rule("subbuf.alias"), sub_buffer_forms()) {
  const auto step = device().base_alignment_bytes();
  const auto parent = context().buffer(bytes(4 * step, 0xAA));
  const auto part = parent.sub_buffer(2 * step, step);
  queue().read(part);

  queue().write(parent, noise(4 * step));

  EXPECT_THAT(queue().read(part), IsBytes(part_of(noise(4 * step), 2 * step, step)));
}

CASE(SubBuffers, DriverGetsTheRegionInBytes, rule("wrapper.unchanged"), sub_buffer_forms()) {
  const auto step = device().base_alignment_bytes();
  const auto parent = context().empty_buffer(8 * step);

  const auto part = parent.sub_buffer(2 * step, 3 * step + 4);

  expect_sent(calls(), "clCreateSubBuffer", {{"buffer_create_info", Json({2 * step, 3 * step + 4})}});
}

CASE(SubBuffers, TypedParentIsCutInTheRightPlace, rule("subbuf.alias"), needs(opencl_1_1),
     each_form("create_buffer", {"default", "typed", "from_host"})) {
  const auto step = device().base_alignment_bytes();
  const auto data = noise(8 * step);

  const auto part = context().buffer(data).sub_buffer(step, step);

  EXPECT_THAT(queue().read(part), IsBytes(part_of(data, step, step)));
}

CASE(SubBuffers, TransferOffsetsAreItsOwn, rule("subbuf.alias"), sub_buffer_forms()) {
  const auto step = device().base_alignment_bytes();
  const auto parent = context().buffer(bytes(3 * step, 0xAA));

  queue().write(parent.sub_buffer(step, step), bytes(8, 0x11), {.offset = 4});

  EXPECT_THAT(queue().read(parent), IsRuns({{step + 4, 0xAA}, {8, 0x11}, {2 * step - 12, 0xAA}}));
}

CASE(SubBuffers, TransferBoundsAreItsOwn, rules({"subbuf.alias", "buf.rw-bounds"}), sub_buffer_forms()) {
  const auto step = device().base_alignment_bytes();
  const auto parent = context().buffer(bytes(4 * step, 0xAA));
  const auto part = parent.sub_buffer(step, step);

  EXPECT_THAT(TRY(queue().write(part, bytes(step + 4, 0x11))), FailsWith(CL_INVALID_VALUE));
}

CASE(SubBuffers, MayEndAtTheParentsEnd, rule("subbuf.bounds"), sub_buffer_forms()) {
  const auto step = device().base_alignment_bytes();
  const auto data = noise(2 * step + 12);

  const auto tail = context().buffer(data).sub_buffer(step, step + 12);

  EXPECT_THAT(queue().read(tail), IsBytes(part_of(data, step, step + 12)));
}

CASE(SubBuffers, MayCoverTheWholeParent, rule("subbuf.bounds"), sub_buffer_forms()) {
  const auto data = noise(256);

  EXPECT_THAT(queue().read(context().buffer(data).sub_buffer(0, 256)), IsBytes(data));
}

CASE(SubBuffers, SizeNeedNotBeAligned, rule("subbuf.align-bits"), needs(opencl_1_1),
     each_form("create_sub_buffer", {"default", "slice"})) {
  const auto step = device().base_alignment_bytes();
  const auto data = noise(2 * step);

  EXPECT_THAT(queue().read(context().buffer(data).sub_buffer(step, 1)), IsBytes(part_of(data, step, 1)));
}

CASE(SubBuffers, MisalignedOriginIsRefused, rule("subbuf.misaligned"), sub_buffer_forms()) {
  const auto step = device().base_alignment_bytes();
  const auto parent = context().empty_buffer(3 * step);
  EXPECT_THAT(TRY(std::ignore = parent.sub_buffer(step, step)), Succeeds());

  EXPECT_THAT(TRY(std::ignore = parent.sub_buffer(4, step)), FailsWith(CL_MISALIGNED_SUB_BUFFER_OFFSET));
}

CASE(SubBuffers, MisalignmentAtUseReachesTheCaller, rules({"wrapper.error-arrives", "subbuf.misaligned-use"}),
     needs(opencl_1_1)) {
  const auto part = context().buffer(noise(256)).sub_buffer(0, 64);

  const auto result = TRY_WITH(failing("clEnqueueReadBuffer", CL_MISALIGNED_SUB_BUFFER_OFFSET), queue().read(part));

  EXPECT_THAT(result, FailsExactlyWith(CL_MISALIGNED_SUB_BUFFER_OFFSET));
}

CASE(SubBuffers, RegionPastTheEndIsRefused, rule("subbuf.bounds"), region_forms()) {
  const auto step = device().base_alignment_bytes();
  const auto parent = context().empty_buffer(2 * step);

  EXPECT_THAT(TRY(std::ignore = parent.sub_buffer(step, step + 4)), FailsWith(CL_INVALID_VALUE));
}

CASE(SubBuffers, OriginPastTheEndIsRefused, rule("subbuf.bounds"), region_forms()) {
  const auto step = device().base_alignment_bytes();
  const auto parent = context().empty_buffer(2 * step);

  EXPECT_THAT(TRY(std::ignore = parent.sub_buffer(3 * step, 4)), FailsWith(CL_INVALID_VALUE));
}

CASE(SubBuffers, OriginAbove4GiBIsNotTruncated, rule("subbuf.bounds"), region_forms()) {
  const auto parent = context().empty_buffer(256);

  EXPECT_THAT(TRY(std::ignore = parent.sub_buffer(std::size_t{1} << 32, 64)), FailsWith(CL_INVALID_VALUE));
}

CASE(SubBuffers, EmptyRegionIsRefused, rule("subbuf.size-zero"), needs(opencl_1_2),
     each_form("create_sub_buffer", {"default", "slice", "typed"})) {
  const auto parent = context().empty_buffer(256);

  EXPECT_THAT(TRY(std::ignore = parent.sub_buffer(0, 0)), FailsWith(CL_INVALID_BUFFER_SIZE));
}

CASE(SubBuffers, NestedRegionIsRefusedOrAddsItsOffsets, rule("subbuf.nested"), sub_buffer_forms()) {
  const auto step = device().base_alignment_bytes();
  const auto data = noise(4 * step);
  const auto root = context().buffer(data);
  const auto outer = root.sub_buffer(step, 3 * step);
  Buffer inner;

  const auto result = TRY(inner = outer.sub_buffer(step, step));

  if (result.failure) {
    EXPECT_THAT(result, FailsWith(CL_INVALID_MEM_OBJECT));
  } else {
    expect_sent(calls(), "clCreateSubBuffer", {{"buffer", root.address()}});
    EXPECT_THAT(queue().read(inner), IsBytes(part_of(data, 2 * step, step)));
  }
}

CASE(SubBuffers, OverlappingSiblingsShareTheirBytes, rule("subbuf.overlap-create"), sub_buffer_forms()) {
  const auto step = device().base_alignment_bytes();
  const auto parent = context().buffer(bytes(3 * step, 0xAA));
  const auto left = parent.sub_buffer(0, 2 * step);
  const auto right = parent.sub_buffer(step, 2 * step);

  queue().write(left, bytes(2 * step, 0x11));

  EXPECT_THAT(queue().read(right), IsRuns({{step, 0x11}, {step, 0xAA}}));
}

}  // namespace clcompat
