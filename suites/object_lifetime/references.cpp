// Retains and releases, as the layer counts them, and the identity of handles.
#include "api/exercises.hpp"

namespace clcompat {
namespace {

struct Kind {
  std::function<Object()> make;
  cl_uint query;  // works on a live object of this kind
};

Event marker_event() {
  Event event;
  queue().write(context().empty_buffer(4), noise(4), {}, {.event = &event});
  queue().finish();
  return event;
}

Points<Kind> object_kinds() {
  return {{"context", {[] { return new_context(); }, CL_CONTEXT_REFERENCE_COUNT}},
          {"queue", {[] { return context().queue(); }, CL_QUEUE_PROPERTIES}},
          {"buffer", {[] { return context().empty_buffer(64); }, CL_MEM_SIZE}},
          {"program", {[] { return plainly_built(context(), source("value")); }, CL_PROGRAM_NUM_DEVICES}},
          {"kernel", {[] { return kernel("basics", "touch"); }, CL_KERNEL_NUM_ARGS}},
          {"event", {marker_event, CL_EVENT_COMMAND_TYPE}},
          {"image",
           {[] {
              return context().image({{4, 4}});
            },
            CL_IMAGE_WIDTH},
           needs(images)},
          {"sampler",
           {[] { return context().sampler(false, CL_ADDRESS_CLAMP, CL_FILTER_NEAREST); }, CL_SAMPLER_FILTER_MODE},
           needs(images)},
          {"sub_device", {[] { return split_device(1); }, CL_DEVICE_MAX_COMPUTE_UNITS}, needs(sub_devices)}};
}

struct Relation {
  std::function<Object()> make;
  cl_uint query;
  cl_uint query_of_result;
};

Points<Relation> borrowed_handles() {
  const auto a_queue = [] { return context().queue(); };
  const auto a_kernel = [] { return kernel("basics", "touch"); };

  return {
      {"queue_context", {a_queue, CL_QUEUE_CONTEXT, CL_CONTEXT_REFERENCE_COUNT}},
      {"queue_device", {a_queue, CL_QUEUE_DEVICE, CL_DEVICE_TYPE}},
      {"context_devices", {context, CL_CONTEXT_DEVICES, CL_DEVICE_TYPE}},
      {"buffer_context", {[] { return context().empty_buffer(64); }, CL_MEM_CONTEXT, CL_CONTEXT_REFERENCE_COUNT}},

      {"program_context", {[] { return shared_program("basics"); }, CL_PROGRAM_CONTEXT, CL_CONTEXT_REFERENCE_COUNT}},
      {"kernel_context", {a_kernel, CL_KERNEL_CONTEXT, CL_CONTEXT_REFERENCE_COUNT}},
      {"kernel_program", {a_kernel, CL_KERNEL_PROGRAM, CL_PROGRAM_NUM_DEVICES}},
      {"event_queue", {marker_event, CL_EVENT_COMMAND_QUEUE, CL_QUEUE_PROPERTIES}},
      {"event_context", {marker_event, CL_EVENT_CONTEXT, CL_CONTEXT_REFERENCE_COUNT}, needs(opencl_1_1)}};
}

// A wrapper may keep something in a cache the first time. A leak is what happens every time.
void expect_balanced(const Action& action) {
  queue();
  std::vector<Symptom> repeated;
  const auto both = observe([&] {
    const auto first = observe(action);
    expect_no_faults(first.reference_faults(Symptom::Kind::use_after_release));
    if (!first.reference_faults().empty()) repeated = observe(action).reference_faults();
  });
  // A wrapper's own thread may release an object of the first run during the second.
  if (!both.reference_faults().empty()) expect_no_faults(repeated);
}

}  // namespace

SWEEP(ObjectLifetime, OperationBalancesItsReferences, each_exercise(),
      rules({"wrapper.balances-references", "ref.create"})) {
  expect_balanced([&] { point.run_cleanly(); });
}

SWEEP(ObjectLifetime, OperationWorksAgain, each_exercise(), rule("wrapper.no-stale-state")) {
  calls();
  point.run_cleanly();
  const auto work_of = [](const Attempt& run) {
    Names names;
    for (const auto& call : run.calls.all()) {
      if (call.name.starts_with("clEnqueue")) names.push_back(call.name);
    }
    return names;
  };
  const auto second = point.run_cleanly();

  // New objects, perhaps at the old addresses, must get the same commands.
  const auto third = point.run_cleanly();
  expect_that(work_of(third) == work_of(second), {Symptom::Kind::wrong_call, Json(work_of(second)).dump(),
                                                  Json(work_of(third)).dump(), "the commands", third.where});
}

SWEEP(ObjectLifetime, SecondHandleOutlivesTheFirst, object_kinds(),
      rules({"wrapper.balances-references", "ref.device"}), each_form("duplicate", {"default", "move", "raw"})) {
  expect_balanced([&] {
    Object second;
    {
      const auto first = point.make();
      second = first.duplicate();
    }
    second.info(point.query);
  });
}

SWEEP(ObjectLifetime, AssignmentReleasesTheOldObject, object_kinds(), rule("wrapper.balances-references")) {
  expect_balanced([&] {
    const auto target = point.make();
    const auto origin = point.make();

    target.assign(origin);
    origin.release();

    target.info(point.query);
  });
}

SWEEP(ObjectLifetime, AssignmentToItselfChangesNothing, object_kinds(), rule("wrapper.balances-references")) {
  expect_balanced([&] {
    const auto object = point.make();

    object.assign(object);

    object.info(point.query);
  });
}

SWEEP(ObjectLifetime, EqualityFollowsTheObject, object_kinds(), rule("wrapper.identity"),
      each_form("duplicate", {"default", "raw"})) {
  const auto object = point.make();

  EXPECT_TRUE(object.same_as(object.duplicate()));
  EXPECT_FALSE(object.same_as(point.make()));
}

SWEEP(ObjectLifetime, InequalityIsTheOppositeOfEquality, object_kinds(), rule("wrapper.identity"),
      in_form("same_object", "negated")) {
  const auto object = point.make();

  EXPECT_TRUE(object.same_as(object.duplicate()));
  EXPECT_FALSE(object.same_as(point.make()));
}

CASE(ObjectLifetime, SecondHandleIsAKernelLikeAnyOther, rule("wrapper.identity"),
     each_form("duplicate", {"default", "move", "raw"})) {
  const Kernel second{kernel("basics", "touch").duplicate()};
  const auto out = context().output(1);

  queue().launch(second, {out}, {{1}});

  EXPECT_THAT(queue().read_ints(out), ElementsAre(1));
  EXPECT_GE(second.number(CL_KERNEL_WORK_GROUP_SIZE), 1U);
}

SWEEP(ObjectLifetime, QueriedHandleIsRetained, borrowed_handles(),
      rules({"wrapper.balances-references", "ref.query-borrowed"}), each_form("get_info", {"default", "named"})) {
  expect_balanced([&] {
    const auto owner = point.make();

    const auto related = owner.related(point.query);

    with_form("get_info", "default", [&] { related.info(point.query_of_result); });
  });
}

CASE(ObjectLifetime, QueriedParentIsRetained, rules({"wrapper.balances-references", "ref.query-borrowed"}),
     needs(opencl_1_1), each_form("get_info", {"default", "named"})) {
  expect_balanced([] {
    const auto parent = context().empty_buffer(256);

    const auto related = parent.sub_buffer(0, 64).related(CL_MEM_ASSOCIATED_MEMOBJECT);
    parent.release();

    with_form("get_info", "default", [&] { related.info(CL_MEM_SIZE); });
  });
}

CASE(ObjectLifetime, QueriedContextEqualsTheOriginal, rule("wrapper.identity")) {
  EXPECT_TRUE(context().empty_buffer(64).related(CL_MEM_CONTEXT).same_as(context()));
}

CASE(ObjectLifetime, ExplicitReleaseHappensOnce, rule("wrapper.balances-references"),
     each_form("release", {"default", "explicit"})) {
  context();

  const auto seen = observe([] { context().empty_buffer(64).release(); });

  expect_call_count(seen, "clCreateBuffer", 1);
  expect_no_faults(seen.reference_faults());
}

CASE(ObjectLifetime, OwnAlgorithmsBalanceTheirReferences, rule("wrapper.balances-references"), wrapper_only(),
     in_form("reduce", "default")) {
  expect_balanced([] { queue().reduce(counting(100)); });
}

CASE(ObjectLifetime, UsingAContextKeepsItsSubDevice, rules({"wrapper.balances-references", "ref.device"}),
     needs(sub_devices), fresh_process()) {
  const auto part = split_device(1);
  // Spare references, so that a release too many destroys nothing.
  for (int spare = 0; spare < 4; ++spare) part.duplicate().keep();
  const auto owner = new_context({part});
  const auto binary = shared_program("value").binaries().at(0);

  const auto seen = observe([&] { TRY(owner.program_from_binaries({part}, {binary})); });

  expect_that(seen.named("clReleaseDevice").size() <= seen.named("clRetainDevice").size(),
              {.kind = Symptom::Kind::over_release,
               .expected = "one release of each reference",
               .got = "more",
               .subject = "the sub-device",
               .facts = {{"call", "clReleaseDevice"}}});
}

}  // namespace clcompat
