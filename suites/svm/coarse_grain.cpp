// Coarse-grain shared virtual memory, which every device with SVM has.
#include "api/case.hpp"

namespace clcompat {
namespace {

Svm svm_holding(const Bytes& data) {
  auto memory = context().svm_alloc(data.size());
  queue().svm_write(memory, 0, data);
  return memory;
}

Traits mapping_allocator() {
  return combine({wrapper_only(), needs(svm), fresh_process(), in_form("svm_alloc", "mapped")});
}

// The layer stops the map, which on another context's queue would be undefined.
Attempt try_allocation_whose_map_fails() {
  const auto owner = context();
  return TRY_WITH(failing("clEnqueueSVMMap", CL_OUT_OF_HOST_MEMORY), owner.svm_alloc(64));
}

}  // namespace

CASE(Svm, WriteAndReadKeepTheirOffsets, rule("svm.copy"), needs(svm)) {
  const auto memory = svm_holding(noise(256));

  queue().svm_write(memory, 40, noise(16, 2));

  EXPECT_THAT(queue().svm_read(memory, 32, 64), IsBytes(part_of(patched(noise(256), 40, noise(16, 2)), 32, 64)));
}

CASE(Svm, CopyKeepsItsTwoOffsetsApart, rule("svm.copy"), needs(svm)) {
  const auto from = svm_holding(noise(256));
  const auto to = svm_holding(noise(256, 2));

  queue().svm_copy(from, to, {16, 100, 40});

  EXPECT_THAT(queue().svm_read(to, 0, 256), IsBytes(patched(noise(256, 2), 100, part_of(noise(256), 16, 40))));
}

CASE(Svm, OverlappingCopyIsRefused, rule("svm.copy"), needs(svm)) {
  const auto memory = svm_holding(noise(256));
  Event copied;  // Most wrappers always ask for one, so the control must too.

  EXPECT_THAT(TRY(queue().svm_copy(memory, memory, {0, 32, 64}, {.event = &copied})), FailsWith(CL_MEM_COPY_OVERLAP));
  queue().finish();
}

CASE(Svm, FillStaysInsideItsSpan, rule("svm.fill-map"), needs(svm)) {
  const auto memory = svm_holding(noise(256));

  queue().svm_fill(memory, noise(4, 2), 32, 64);

  EXPECT_THAT(queue().svm_read(memory, 0, 256), IsBytes(patched(noise(256), 32, repeated(noise(4, 2), 16))));
}

CASE(Svm, FillOfAnOddSizeIsRefused, rule("svm.fill-map"), needs(svm)) {
  const auto memory = svm_holding(noise(256));

  EXPECT_THAT(TRY(queue().svm_fill(memory, noise(4), 0, 6)), FailsWith(CL_INVALID_VALUE));
  queue().finish();
}

CASE(Svm, MapShowsAndChangesItsSpan, rule("svm.fill-map"), needs(svm)) {
  const auto memory = svm_holding(noise(256));

  const auto mapping = queue().svm_map(memory, CL_MAP_READ | CL_MAP_WRITE, 64, 32);
  mapping.write(noise(32, 2));
  queue().unmap(mapping);

  EXPECT_THAT(mapping.contents, IsBytes(part_of(noise(256), 64, 32)));
  EXPECT_THAT(queue().svm_read(memory, 0, 256), IsBytes(patched(noise(256), 64, noise(32, 2))));
}

CASE(Svm, KernelTakesAPointerIntoAnAllocation, rule("svm.arg"), needs(svm),
     each_form("launch", {"default", "functor"})) {
  const auto memory = svm_holding(bytes(512, 0x10));

  queue().launch(kernel("basics", "add_to"), {{memory, 128}, 0x01010101}, {{32}});

  EXPECT_THAT(queue().svm_read(memory, 0, 512), IsRuns({{128, 0x10}, {128, 0x11}, {256, 0x10}}));
}

CASE(Svm, MigrationReachesTheDriver, rule("wrapper.unchanged"), needs(svm), needs(opencl_2_1)) {
  const auto memory = svm_holding(noise(256));

  queue().svm_migrate(memory, 256);

  EXPECT_THAT(queue().svm_read(memory, 0, 256), IsBytes(noise(256)));
  EXPECT_THAT(calls().named("clEnqueueSVMMigrateMem"), testing::SizeIs(1));
}

CASE(Svm, DriverGetsTheSizeFlagsAndAlignment, rule("wrapper.unchanged"), needs(svm)) {
  const auto memory = context().svm_alloc(200, CL_MEM_READ_ONLY, 64);

  auto sent = calls().sent_to("clSVMAlloc");
  EXPECT_EQ(Json({sent["size"], sent["flags"], sent["alignment"]}), Json({200, CL_MEM_READ_ONLY, 64}));
}

CASE(Svm, BadAlignmentGivesNoPointer, rule("svm.alloc"), needs(svm)) {
  bool got_pointer = false;

  const auto result = TRY(got_pointer = !context().svm_alloc(256, CL_MEM_READ_WRITE, 24).is_null);

  EXPECT_FALSE(got_pointer) << "The allocation " << result;
}

CASE(Svm, UnmapGoesToTheQueueNamed, rule("wrapper.unchanged"), needs(svm)) {
  const auto memory = context().svm_alloc(64);
  const auto other = context().queue();

  other.unmap(queue().svm_map(memory, CL_MAP_WRITE, 0, 64));
  other.finish();
  queue().finish();

  EXPECT_EQ(calls().sent_to("clEnqueueSVMUnmap")["command_queue"], other.address());
}

CASE(Svm, DriverGetsTheMapsFlagsAndSize, rule("wrapper.unchanged"), needs(svm)) {
  const auto memory = svm_holding(noise(256));

  queue().unmap(queue().svm_map(memory, CL_MAP_READ, 0, 64));
  queue().finish();

  auto sent = calls().sent_to("clEnqueueSVMMap");
  EXPECT_EQ(Json({sent["flags"], sent["size"]}), Json({CL_MAP_READ, 64}));
}

CASE(Svm, MappingAllocatorStaysInItsContext, rule("wrapper.unchanged"), mapping_allocator()) {
  const auto result = try_allocation_whose_map_fails();

  because("the memory is mapped on a queue of another context");
  for (const auto& call : result.calls.all()) EXPECT_THAT(call.name, Not(testing::StartsWith("clCreateContext")));
}

CASE(Svm, MappingAllocatorFreesWhatItCannotMap, rule("wrapper.balances-references"), mapping_allocator()) {
  const auto result = try_allocation_whose_map_fails();

  EXPECT_THAT(result, Fails());
  EXPECT_EQ(result.calls.named("clSVMFree").size(), result.calls.named("clSVMAlloc").size());
}

}  // namespace clcompat
