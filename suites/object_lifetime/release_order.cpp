// Objects that outlive the handles of those they came from, and the end of the process.
#include "api/case.hpp"

namespace clcompat {

CASE(ObjectLifetime, ObjectsWorkAfterTheirContextsRelease, rule("ref.context")) {
  const auto owner = new_context();
  const auto own_queue = owner.queue();
  const auto buffer = owner.buffer(noise(64));

  owner.release();

  EXPECT_THAT(own_queue.read(buffer), IsBytes(noise(64)));
}

CASE(ObjectLifetime, KernelWorksAfterItsProgramsRelease, rule("ref.program"),
     each_form("create_kernel", {"default", "member"})) {
  const auto program = plainly_built(context(), source("value"), {"-D VALUE=7"});
  const auto report = program.kernel("report");
  const auto out = context().output(1);

  program.release();
  queue().launch(report, {out}, {{1}});

  EXPECT_THAT(queue().read_ints(out), ElementsAre(7));
}

CASE(ObjectLifetime, EnqueuedWorkSurvivesTheReleaseOfItsObjects, rule("ref.mem-pending")) {
  const auto data = context().buffer(bytes_of(counting(4096)));
  const auto add_to = kernel("basics", "add_to");
  const auto result = context().output(4096);

  queue().launch(add_to, {data, 5}, {{4096}});
  queue().copy(data, result, {.size = data.size});
  add_to.release();
  data.release();

  EXPECT_THAT(queue().read(result), IsBytes(bytes_of(counting(4096, 5))));
}

CASE(ObjectLifetime, EventWorksAfterItsQueuesRelease, rule("ref.mem-pending")) {
  const auto own_queue = context().queue();
  const auto buffer = context().buffer(bytes(64, 0));
  Event written;
  own_queue.write(buffer, noise(64), {.blocking = false}, {.event = &written});

  own_queue.release();
  written.wait();

  EXPECT_THAT(queue().read(buffer), IsBytes(noise(64)));
}

// Whether freed memory is reused depends on the heap that earlier tests leave, so this starts afresh.
CASE(ObjectLifetime, HostMemoryLastsAsLongAsASecondHandle, rules({"wrapper.keeps-host-memory", "buf.use-host"}),
     fresh_process()) {
  const auto first = context().buffer(noise(4096), CL_MEM_READ_WRITE | CL_MEM_USE_HOST_PTR);
  const Buffer second{first.duplicate(), first.size};

  first.release();
  const auto reuses_the_memory = context().buffer(bytes(4096, 0xEE), CL_MEM_READ_WRITE | CL_MEM_USE_HOST_PTR);

  EXPECT_THAT(queue().read(second), IsBytes(noise(4096)));
}

CASE(ObjectLifetime, DestructorCallbacksRunInReverse, rule("cb.mem-destructor"), needs(opencl_1_1), fresh_process()) {
  const auto buffer = context().empty_buffer(64);
  buffer.on_destruction(1);
  buffer.on_destruction(2);
  EXPECT_THAT(take_callbacks(0), IsEmpty());

  buffer.release();

  EXPECT_THAT(take_callbacks(2), ElementsAre(Tagged(2), Tagged(1)));
}

CASE(ObjectLifetime, ParentIsNotDestroyedBeforeItsSubBuffer, rule("subbuf.lifetime"), needs(opencl_1_1),
     fresh_process()) {
  const auto parent = context().empty_buffer(256);
  const auto part = parent.sub_buffer(0, 64);
  parent.on_destruction(1);

  parent.release();
  EXPECT_THAT(take_callbacks(0), IsEmpty());
  part.release();

  EXPECT_THAT(take_callbacks(1), ElementsAre(Tagged(1)));
}

CASE(ObjectLifetime, ProcessExitsCleanlyWithObjectsAlive, rule("wrapper.no-crash"), fresh_process()) {
  const auto out = context().output(1);
  const auto touch = kernel("basics", "touch");
  Event done;
  queue().launch(touch, {out}, {{1}}, {.event = &done});
  queue().finish();

  exit_adapter();
}

}  // namespace clcompat
