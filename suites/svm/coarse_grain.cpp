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

const Need fine_grained_svm{"fine-grained shared virtual memory", [](const Device& device) {
                              return device.version() >= 200 &&
                                     (device.number(CL_DEVICE_SVM_CAPABILITIES) & CL_DEVICE_SVM_FINE_GRAIN_BUFFER) != 0;
                            }};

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
  expect_call_count(calls(), "clEnqueueSVMMigrateMem", 1);
}

// Some wrappers can allocate only this kind without mapping it.
CASE(Svm, FineGrainedMigrationReachesTheDriver, rule("wrapper.unchanged"), needs(fine_grained_svm), needs(opencl_2_1)) {
  const auto memory = context().svm_alloc(256, CL_MEM_READ_WRITE | CL_MEM_SVM_FINE_GRAIN_BUFFER);

  queue().svm_migrate(memory, 256);
  queue().finish();

  expect_call_count(calls(), "clEnqueueSVMMigrateMem", 1);
}

CASE(Svm, DriverGetsTheSizeFlagsAndAlignment, rule("wrapper.unchanged"), needs(svm)) {
  const auto memory = context().svm_alloc(200, CL_MEM_READ_ONLY, 64);

  expect_sent(calls(), "clSVMAlloc", {{"size", 200}, {"flags", CL_MEM_READ_ONLY}, {"alignment", 64}});
}

CASE(Svm, BadAlignmentGivesNoPointer, rule("svm.alloc"), needs(svm)) {
  bool got_pointer = false;

  const auto result = TRY(got_pointer = !context().svm_alloc(256, CL_MEM_READ_WRITE, 24).is_null);

  expect_that(!got_pointer, result.symptom("a failure or a null pointer"));
}

CASE(Svm, UnmapGoesToTheQueueNamed, rule("wrapper.unchanged"), needs(svm)) {
  const auto memory = context().svm_alloc(64);
  const auto other = context().queue();

  other.unmap(queue().svm_map(memory, CL_MAP_WRITE, 0, 64));
  other.finish();
  queue().finish();

  expect_sent(calls(), "clEnqueueSVMUnmap", {{"command_queue", other.address()}});
}

CASE(Svm, DriverGetsTheMapsFlagsAndSize, rule("wrapper.unchanged"), needs(svm)) {
  const auto memory = svm_holding(noise(256));

  queue().unmap(queue().svm_map(memory, CL_MAP_READ, 0, 64));
  queue().finish();

  expect_sent(calls(), "clEnqueueSVMMap", {{"flags", CL_MAP_READ}, {"size", 64}});
}

CASE(Svm, MappingAllocatorStaysInItsContext, rule("wrapper.unchanged"), mapping_allocator()) {
  const auto result = try_allocation_whose_map_fails();

  // A new context means that the memory is mapped on a queue that does not belong to its own.
  for (const auto* call : {"clCreateContext", "clCreateContextFromType"}) expect_call_count(result.calls, call, 0);
}

CASE(Svm, MappingAllocatorFreesWhatItCannotMap, rule("wrapper.balances-references"), mapping_allocator()) {
  const auto result = try_allocation_whose_map_fails();

  EXPECT_THAT(result, Fails());
  const auto unfreed = std::ssize(result.calls.named("clSVMAlloc")) - std::ssize(result.calls.named("clSVMFree"));
  expect_that(unfreed == 0, {.kind = unfreed > 0 ? Symptom::Kind::leak : Symptom::Kind::over_release,
                             .expected = "one clSVMFree",
                             .got = unfreed > 0 ? "none" : "more",
                             .subject = "the result of clSVMAlloc",
                             .facts = {{"call", "clSVMAlloc"}}});
}

}  // namespace clcompat
