// Failures that the layer supplies: every code, and every call of every operation.
#include <algorithm>

#include "api/exercises.hpp"
#include "api/failing_calls.hpp"
#include "opencl/statuses.hpp"

namespace clcompat {
namespace {

constexpr int vendor_status = -9999;

Points<int> every_status() {
  Points<int> points;
  for (const auto& status : failure_statuses) points.push_back({std::string(status.name), status.code});
  points.push_back({"unassigned", -25});
  points.push_back({"vendors_own", vendor_status});
  return points;
}

Failure failure_of_finish(int status) {
  const auto own_queue = queue();
  return TRY_WITH(failing("clFinish", status), own_queue.finish()).failed();
}

// Wrappers ask this for themselves, before or after the work.
bool finds_a_version(const Injection& injection) {
  const auto query = injection.query.value_or(0);
  return query == CL_DEVICE_PLATFORM || query == CL_PLATFORM_VERSION || query == CL_DEVICE_VERSION;
}

// The call that does the work: the last that is not a query, or else the last query that the caller wanted.
std::optional<Injection> main_call(const Calls& calls) {
  auto injections = each_call_failing(calls);
  std::ranges::stable_sort(injections, {}, [](const Injection& injection) {
    return std::pair(!injection.call.starts_with("clGet"), !finds_a_version(injection));
  });
  if (injections.empty()) return std::nullopt;
  injections.back().times.reset();
  return injections.back();
}

// A run that shows the calls which every later one makes.
Attempt warmed_up(const Exercise& exercise) {
  calls();
  exercise.warm_up();
  auto clean = exercise.run_cleanly();
  if (each_call_failing(clean.calls).empty())
    skip(Lack::wrapper, "the operation makes no call that can report a failure");
  return clean;
}

// Copying a handle only retains, and clSVMAlloc has no status.
bool can_fail(const Exercise& exercise) { return exercise.operation() != "duplicate" && exercise.label != "svm_alloc"; }

}  // namespace

SWEEP(ErrorMapping, ReturnedCodeArrives, every_status(), rule("wrapper.error-arrives")) {
  const auto failure = failure_of_finish(point);

  expect_code_alone(failure, point);
  EXPECT_THAT(TRY(queue().finish()), Succeeds());
}

SWEEP(ErrorMapping, CodeFromAConstructorArrives, every_status(), rule("wrapper.error-arrives")) {
  const auto owner = context();

  const auto failure = TRY_WITH(failing("clCreateBuffer", point), owner.empty_buffer(64)).failed();

  expect_code_alone(failure, point);
}

SWEEP(ErrorMapping, MessageTellsTheCode, every_status(), rule("wrapper.names-call")) {
  const auto failure = failure_of_finish(point);
  if (failure.is_bare_status()) skip(Lack::wrapper, "the wrapper returns bare status codes");

  // A message may also tell the code in words of its own. Only then is another code needed for comparison.
  const auto holds = [&](const std::string& text) { return failure.message.find(text) != std::string::npos; };
  const bool tells = holds(status_name(point)) || holds(fmt::format("({})", point)) ||
                     failure.message != failure_of_finish(vendor_status + 1).message;
  expect_of_message(tells, failure, "a message that tells the code", "the same for every code",
                    {{"compares", "message"}});
}

SWEEP(ErrorMapping, FailureOfEachCallArrives, each_exercise(can_fail),
      rules({"wrapper.error-arrives", "wrapper.no-crash", "wrapper.goes-on"})) {
  const auto clean = warmed_up(point);

  for (const auto& injection : each_call_failing(clean.calls)) {
    const auto result = point.run({injection});
    if (const auto symptom = symptom_of_mishandling(result, clean))
      fail_with(*symptom, "It " + testing::PrintToString(result));
  }

  EXPECT_THAT(point.run(), Succeeds());
}

SWEEP(ErrorMapping, FailureOfEachCallLeaksNothing, each_exercise(can_fail),
      rules({"wrapper.balances-references", "ref.create"})) {
  const auto clean = warmed_up(point);
  const auto usual = observe([&] { point.run(); }).reference_faults();

  for (const auto& injection : each_call_failing(clean.calls))
    expect_no_faults(point.reference_faults_with(injection, usual));
}

SWEEP(ErrorMapping, FailureNamesItsCall, each_exercise(can_fail), rule("wrapper.names-call")) {
  const auto injection = main_call(warmed_up(point).calls).value_or(Injection{});

  const auto result = point.run({injection});

  if (!result.failure) skip(Lack::wrapper, "the wrapper does without " + injection.call);
  const auto& failure = *result.failure;
  if (failure.is_bare_status()) skip(Lack::wrapper, "the wrapper returns bare status codes");
  expect_mention(failure, "the call that failed", {injection.call});
}

// The sweep stops at a wrapper's first crash, which may come before this query.
CASE(ErrorMapping, FailedVersionQueryArrivesOrIsDoneWithout, rules({"wrapper.error-arrives", "wrapper.no-crash"})) {
  const auto owner = context();
  const auto clean = TRY(owner.queue());

  const auto result = TRY_WITH(failing_query(CL_PLATFORM_VERSION, injected_status), owner.queue());

  if (!was_injected(result)) skip(Lack::wrapper, "the wrapper does not ask for the platform's version");
  if (const auto symptom = symptom_of_mishandling(result, clean)) fail_with(*symptom);
}

// Or before this call.
CASE(ErrorMapping, FailedArgumentOfALaunchArrives, rules({"wrapper.error-arrives", "wrapper.no-crash"}),
     each_form("launch", {"default", "functor"})) {
  const auto add_to = kernel("basics", "add_to");
  const auto data = context().buffer(bytes_of(Ints{0}));
  const auto own_queue = queue();

  const auto result = TRY_WITH(failing("clSetKernelArg", injected_status), own_queue.launch(add_to, {data, 1}, {{1}}));

  EXPECT_THAT(result, FailsExactlyWith(injected_status));
  own_queue.finish();
}

CASE(ErrorMapping, FailedQueryInAReleaseDoesNotEndTheProcess, rule("wrapper.no-crash"),
     each_form("create_buffer", {"default", "typed"})) {
  const auto buffer = context().empty_buffer(64);

  TRY_WITH(failing_query(CL_MEM_CONTEXT, injected_status), buffer.release());

  EXPECT_THAT(TRY(queue().finish()), Succeeds());
}

CASE(ErrorMapping, FailedUnloadArrives, rule("wrapper.error-arrives")) {
  const auto result =
      attempt_with({failing("clUnloadPlatformCompiler", injected_status), failing("clUnloadCompiler", injected_status)},
                   unload_compiler);

  EXPECT_THAT(result, FailsExactlyWith(injected_status));
}

CASE(ErrorMapping, FailedReleaseDoesNotEndTheProcess, rule("wrapper.survives-count-failure"), fresh_process()) {
  const auto buffer = context().empty_buffer(64);

  const auto result = TRY_WITH(failing("clReleaseMemObject", injected_status), buffer.release());

  expect_of_call(was_injected(result), "clReleaseMemObject", "a call", "none");
  EXPECT_THAT(TRY(queue().finish()), Succeeds());
}

CASE(ErrorMapping, FailedRetainIsNotReleased, rule("wrapper.survives-count-failure"), fresh_process(),
     each_form("duplicate", {"default", "raw"})) {
  const auto buffer = context().empty_buffer(64);

  const auto result = TRY_WITH(failing("clRetainMemObject", injected_status), std::ignore = buffer.duplicate());

  buffer.keep();
  expect_no_faults(result.calls.reference_faults(Symptom::Kind::over_release));
}

CASE(ErrorMapping, FailedQueryReturnsNoUninitialisedMemory, rule("wrapper.no-garbage"),
     each_form("get_info", {"default", "named"})) {
  // Adapters fill uninitialised variables with this.
  constexpr std::uint64_t uninitialised = 0xFEFEFEFEFEFEFEFE;
  const auto handle = device_handle();

  const auto failure =
      TRY_WITH(failing_query(CL_DEVICE_LOCAL_MEM_SIZE, injected_status), handle.info(CL_DEVICE_LOCAL_MEM_SIZE))
          .failed();

  expect_that(failure.value != uninitialised, {.kind = Symptom::Kind::wrong_value,
                                               .expected = "a fixed value beside the error",
                                               .got = "uninitialised memory",
                                               .facts = {{"beside_failure", true}}});
}

CASE(ErrorMapping, SlowCallIsWaitedFor, rule("wrapper.odd-answers")) {
  const auto buffer = context().buffer(noise(64));
  const auto own_queue = queue();
  const Injection slow{
      .call = "clEnqueueReadBuffer", .action = Injection::Action::stall, .delay = std::chrono::milliseconds(50)};
  Bytes data;

  EXPECT_THAT(TRY_WITH(slow, data = own_queue.read(buffer)), Succeeds());

  EXPECT_THAT(data, IsBytes(noise(64)));
}

CASE(ErrorMapping, PlatformWithoutDevicesDoesNotBreakTheList, rule("wrapper.odd-answers"), fresh_process(),
     in_form("list_devices", "all_platforms"), wrapper_only()) {
  Names names{"not asked"};

  const auto result =
      TRY_WITH(failing("clGetDeviceIDs", CL_DEVICE_NOT_FOUND), names = list_devices(CL_DEVICE_TYPE_ALL));

  EXPECT_THAT(result, Succeeds());
  if (was_injected(result)) {
    EXPECT_THAT(names, IsEmpty());
  }
}

CASE(ErrorMapping, NoPlatformIsAnErrorOrAnEmptyList, rule("wrapper.error-arrives"), fresh_process()) {
  constexpr int platform_not_found = -1001;
  Names names;

  const auto result = TRY_WITH(failing("clGetPlatformIDs", platform_not_found), names = list_platforms());

  if (!was_injected(result)) skip(Lack::wrapper, "the wrapper lists platforms only once");
  EXPECT_THAT(result, AnyOf(Succeeds(), FailsWith(platform_not_found)));
  EXPECT_THAT(names, IsEmpty());
}

}  // namespace clcompat
