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

// The names of other codes in the text, without the prefix that wrappers often drop.
Names foreign_names(const std::string& text, int code) {
  Names found;
  for (const auto& status : failure_statuses) {
    const std::string name(status.name.substr(3));
    if (text.find(name) != std::string::npos && status_name(code).find(name) == std::string::npos)
      found.push_back(name);
  }
  return found;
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

// The first run fills the wrapper's caches, so the second shows the calls that every later one makes.
Attempt warmed_up(const Exercise& exercise) {
  calls();
  exercise.run_cleanly();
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

  EXPECT_EQ(failure.code, point);
  EXPECT_THAT(foreign_names(failure.text(), point), IsEmpty());
  EXPECT_THAT(TRY(queue().finish()), Succeeds());
}

SWEEP(ErrorMapping, CodeFromAConstructorArrives, every_status(), rule("wrapper.error-arrives")) {
  const auto owner = context();

  const auto failure = TRY_WITH(failing("clCreateBuffer", point), owner.empty_buffer(64)).failed();

  EXPECT_EQ(failure.code, point);
  EXPECT_THAT(foreign_names(failure.text(), point), IsEmpty());
}

SWEEP(ErrorMapping, MessageTellsTheCode, every_status(), rule("wrapper.names-call")) {
  const auto failure = failure_of_finish(point);
  if (failure.is_bare_status()) skip(Lack::wrapper, "the wrapper returns bare status codes");

  // A message may also tell the code in words of its own. Only then is another code needed for comparison.
  const auto holds = [&](const std::string& text) { return failure.message.find(text) != std::string::npos; };
  because("the message is the same whatever the code");
  EXPECT_TRUE(holds(status_name(point)) || holds(fmt::format("({})", point)) ||
              failure.message != failure_of_finish(vendor_status + 1).message)
      << failure.message;
}

SWEEP(ErrorMapping, FailureOfEachCallArrives, each_exercise(can_fail),
      rules({"wrapper.error-arrives", "wrapper.no-crash", "wrapper.goes-on"})) {
  const auto clean = warmed_up(point);
  Names problems;

  for (const auto& injection : each_call_failing(clean.calls)) {
    because(call_label(injection) + " fails");
    const auto problem = mishandling(point.run({injection}), clean);
    if (!problem.empty()) problems.push_back(fmt::format("when {} fails, {}", call_label(injection), problem));
  }

  expect_none(problems, "each failure reaches the caller as CL_OUT_OF_HOST_MEMORY");
  EXPECT_THAT(point.run(), Succeeds());
}

SWEEP(ErrorMapping, FailureOfEachCallLeaksNothing, each_exercise(can_fail),
      rules({"wrapper.balances-references", "ref.create"})) {
  const auto clean = warmed_up(point);
  const auto usual = observe([&] { point.run(); }).imbalances();
  Names problems;

  for (const auto& injection : each_call_failing(clean.calls)) {
    because(call_label(injection) + " fails");
    // A cache may lose or gain an object once. A leak happens every time.
    if (observe([&] { point.run({injection}); }).imbalances() == usual) continue;
    for (const auto& problem : observe([&] { point.run({injection}); }).imbalances()) {
      if (std::ranges::count(usual, problem) == 0)
        problems.push_back(fmt::format("when {} fails, {}", call_label(injection), problem));
    }
  }

  expect_none(problems, "as many releases as references");
}

SWEEP(ErrorMapping, FailureNamesItsCall, each_exercise(can_fail), rule("wrapper.names-call")) {
  const auto injection = main_call(warmed_up(point).calls).value_or(Injection{});

  const auto result = point.run({injection});

  if (!result.failure) skip(Lack::wrapper, "the wrapper does without " + injection.call);
  const auto& failure = *result.failure;
  if (failure.is_bare_status()) skip(Lack::wrapper, "the wrapper returns bare status codes");
  because(failure.text().find("cl") == std::string::npos ? "the failure names no call"
                                                         : "the failure does not name " + injection.call);
  EXPECT_THAT(failure.text(), HasSubstr(injection.call));
}

CASE(ErrorMapping, FailedUnloadArrives, rule("wrapper.error-arrives")) {
  const auto result =
      attempt_with({failing("clUnloadPlatformCompiler", injected_status), failing("clUnloadCompiler", injected_status)},
                   unload_compiler);

  EXPECT_EQ(result.failed().code, injected_status);
}

CASE(ErrorMapping, FailedReleaseDoesNotEndTheProcess, rule("wrapper.survives-count-failure"), fresh_process()) {
  const auto buffer = context().empty_buffer(64);

  const auto result = TRY_WITH(failing("clReleaseMemObject", injected_status), buffer.release());

  EXPECT_TRUE(was_injected(result));
  EXPECT_THAT(TRY(queue().finish()), Succeeds());
}

CASE(ErrorMapping, FailedRetainIsNotReleased, rule("wrapper.survives-count-failure"), fresh_process(),
     each_form("duplicate", {"default", "raw"})) {
  const auto buffer = context().empty_buffer(64);

  const auto result = TRY_WITH(failing("clRetainMemObject", injected_status), std::ignore = buffer.duplicate());

  buffer.keep();
  EXPECT_THAT(result.calls.over_releases(), IsEmpty());
}

CASE(ErrorMapping, FailedQueryReturnsNoUninitialisedMemory, rule("wrapper.no-garbage"),
     each_form("get_info", {"default", "named"})) {
  // Adapters fill uninitialised variables with this.
  constexpr std::uint64_t uninitialised = 0xFEFEFEFEFEFEFEFE;
  const auto handle = device_handle();

  const auto failure =
      TRY_WITH(failing_query(CL_DEVICE_LOCAL_MEM_SIZE, injected_status), handle.info(CL_DEVICE_LOCAL_MEM_SIZE))
          .failed();

  EXPECT_NE(failure.value, Json(uninitialised)) << "The value beside the error is uninitialised memory";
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
