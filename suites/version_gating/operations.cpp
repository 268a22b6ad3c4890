// Every operation under every profile.
#include <algorithm>

#include "api/exercises.hpp"

namespace clcompat {
namespace {

const std::vector<std::pair<std::string, int>> profile_versions{
    {"opencl-1.0", 100},         {"opencl-1.1", 110},   {"opencl-1.2", 120},      {"opencl-2.0", 200},
    {"opencl-3.0-minimal", 300}, {"older-device", 120}, {"older-device-1.1", 110}};

Points<Exercise> where_available() {
  auto points = each_exercise();
  for (auto& [label, exercise, traits] : points) {
    traits.profile_in_id = true;
    for (const auto& [profile, version] : profile_versions) {
      const bool feature_removed = exercise.feature && profile == "opencl-3.0-minimal";
      if (exercise.since <= version && !feature_removed) traits.profiles.push_back(profile);
    }
  }
  std::erase_if(points, [](const auto& point) { return point.traits.profiles.empty(); });
  return points;
}

// An operation whose preparation is too new already adds nothing to the one that prepares it.
bool prepared_by_newer_calls(const Exercise& exercise) {
  return (exercise.label.find("svm") != std::string::npos && exercise.label != "svm_alloc") ||
         exercise.label == "link_program";
}

Points<Exercise> where_too_new() {
  auto points = each_exercise(
      [](const Exercise& exercise) { return exercise.since > 100 && !prepared_by_newer_calls(exercise); });
  for (auto& [label, exercise, traits] : points) {
    traits.needs.clear();
    if (label == "fill_image") traits.needs.push_back(images);
    traits.profile_in_id = true;
    for (const auto& [profile, version] : profile_versions) {
      if (exercise.since > version) traits.profiles.push_back(profile);
    }
  }
  return points;
}

Points<Action> optional_features() {
  return {
      {"pipe", [] { context().pipe(4, 8); }},
      {"image",
       [] {
         context().image({{4, 4}});
       },
       rule("image.unsupported")},
      {"sampler", [] { context().sampler(false, CL_ADDRESS_CLAMP, CL_FILTER_NEAREST); }, rule("image.unsupported")},
      {"il", [] { context().program_from_il(broken_spirv()); }, rule("prog.il")},
      {"host_timer", read_host_timer},
  };
}

void expect_clear_refusal(const Attempt& result, int version) {
  expect_no_newer_call(result.calls);
  if (!result.calls.newer_than_profile().empty() || !result.failure) return;
  const auto dotted = version_text(version);
  expect_mention(*result.failure, "the version that is needed",
                 {dotted, fmt::format("{}_{}", dotted[0], dotted[2]), fmt::format("({}, {})", dotted[0], dotted[2])});
}

}  // namespace

SWEEP(VersionGating, AvailableOperationMakesNoNewerCall, where_available(),
      rules({"wrapper.no-newer-call", "ver.which-version", "ver.deprecated"})) {
  point.run_cleanly();

  expect_no_newer_call(calls());
}

SWEEP(VersionGating, TooNewOperationIsRefusedByName, where_too_new(), rule("wrapper.names-version"), wrapper_only()) {
  const auto operation = point.ready();

  expect_clear_refusal(attempt(operation), point.since);
  queue().finish();
}

SWEEP(VersionGating, AbsentOptionalFeatureFails, optional_features(), rules({"ver.3-all-entries"}),
      posing_as("opencl-3.0-minimal")) {
  EXPECT_THAT(attempt(point), FailsWith(CL_INVALID_OPERATION));

  EXPECT_THAT(TRY(queue().finish()), Succeeds());
}

CASE(VersionGating, AbsentSvmGivesNoPointer, rule("svm.support"), posing_as("opencl-3.0-minimal")) {
  bool got_pointer = false;

  const auto result = TRY(got_pointer = !context().svm_alloc(64).is_null);

  expect_that(!got_pointer, result.symptom("a failure or a null pointer"));
}

CASE(VersionGating, QueueOnOpenCL12AvoidsNewerCalls, rule("wrapper.no-newer-call"), posing_as("opencl-1.2"),
     fresh_process()) {
  new_context({open_device()}).queue().finish();

  expect_no_newer_call(calls());
}

CASE(VersionGating, UnloadingOnOpenCL11AvoidsNewerCalls, rule("wrapper.no-newer-call"), posing_as("opencl-1.1")) {
  // The layer answers, since other cases still need the compiler.
  const auto result = TRY_WITH(failing("clUnloadCompiler", CL_SUCCESS), unload_compiler());

  expect_no_newer_call(result.calls);
}

CASE(VersionGating, SubBufferOnOpenCL10SaysWhatIsNeeded, rule("wrapper.names-version"), scenario("missing-sub-region"),
     posing_as("opencl-1.0"), wrapper_only(), each_form("create_sub_buffer", {"default", "slice"})) {
  const auto parent = context().buffer(noise(1024));

  const auto result = TRY(std::ignore = parent.sub_buffer(0, 512));

  EXPECT_THAT(result, Fails());
  expect_clear_refusal(result, 110);
}

CASE(VersionGating, SubBufferOnOpenCL11Works, rule("wrapper.no-newer-call"), scenario("missing-sub-region"),
     posing_as("opencl-1.1")) {
  const auto data = noise(1024);

  const auto half = context().buffer(data).sub_buffer(0, 512);

  EXPECT_THAT(queue().read(half), IsBytes(part_of(data, 0, 512)));
}

CASE(VersionGating, OwnFillOnOpenCL11FallsBackOrRefuses, rule("wrapper.names-version"),
     each_profile({"opencl-1.1", "older-device-1.1"}), wrapper_only(), in_form("fill_buffer", "range")) {
  const auto buffer = context().buffer(bytes(64, 0xAA));

  const auto result = TRY(queue().fill(buffer, bytes(4, 0x11), {16, 32}));

  expect_clear_refusal(result, 120);
  if (!result.failure) {
    EXPECT_THAT(queue().read(buffer), IsRuns({{16, 0xAA}, {32, 0x11}, {16, 0xAA}}));
  }
}

}  // namespace clcompat
