#include <algorithm>
#include <iterator>
#include <set>
#include <sstream>

#include "api/case.hpp"

namespace clcompat {
namespace {

// A wrapper may trim the blank at its end.
auto IsVersionAfter(const std::string& start) {
  return Meaning(fmt::format("\"{} MAJOR.MINOR ...\"", start), testing::MatchesRegex(start + " [1-9]\\.[0-9]( .*)?"));
}

int major_and_minor(std::uint64_t packed) {
  return static_cast<int>(100 * CL_VERSION_MAJOR(packed) + 10 * CL_VERSION_MINOR(packed));
}

std::multiset<std::string> words_of(const std::string& text) {
  std::istringstream stream(text);
  return {std::istream_iterator<std::string>(stream), {}};
}

std::vector<int> listed_languages() {
  std::vector<int> versions;
  for (const auto& entry : device_handle().info(CL_DEVICE_OPENCL_C_ALL_VERSIONS)) {
    EXPECT_EQ(entry.at(0), "OpenCL C");
    versions.push_back(major_and_minor(entry.at(1)));
  }
  return versions;
}

// The free text after "OpenCL 1.2 " may be anything.
Points<std::string> odd_version_strings() {
  return {{"empty_tail", "OpenCL 1.2 "},
          {"newer_number_in_tail", "OpenCL 1.2 Driver 3.0.1"},
          {"version_in_tail", "OpenCL 1.2 preview of OpenCL 2.0"},
          {"punctuation", "OpenCL 1.2 (Build 0) [beta] %s {0}"},
          {"line_break", "OpenCL 1.2 first line\nsecond line"},
          {"long_tail", "OpenCL 1.2 " + std::string(2000, 'x')}};
}

// What a wrapper does differently from one version to the next.
void use_versioned_paths() {
  const auto own_context = new_context({open_device().duplicate()});
  const auto own_queue = own_context.queue();
  const auto buffer = own_context.buffer(noise(64));
  EXPECT_THAT(own_queue.read(buffer.sub_buffer(0, 32)), IsBytes(part_of(noise(64), 0, 32)));
  own_queue.barrier();
  own_queue.finish();
}

Points<std::pair<int, std::optional<int>>> version_macros() {
  Points<std::pair<int, std::optional<int>>> points;
  for (const int target : {110, 120, 200, 210, 220, 300}) {
    points.push_back({fmt::format("target_{}", target), {target, std::nullopt}});
    for (const int minimum : {100, 110, 120, 200, 210, 220, 300}) {
      if (minimum <= target)
        points.push_back({fmt::format("target_{}_minimum_{}", target, minimum), {target, minimum}});
    }
  }
  return points;
}

}  // namespace

CASE(VersionGating, PlatformVersionHasItsShape, rule("ver.platform-string")) {
  const std::string version = platform_handle().info(CL_PLATFORM_VERSION);

  EXPECT_THAT(version, IsVersionAfter("OpenCL"));
}

CASE(VersionGating, DeviceVersionHasItsShape, rule("ver.device-string")) {
  const std::string version = device_handle().info(CL_DEVICE_VERSION);

  EXPECT_THAT(version, IsVersionAfter("OpenCL"));
}

CASE(VersionGating, LanguageVersionHasItsShape, rule("ver.c-string"), needs(opencl_1_1)) {
  const std::string version = device_handle().info(CL_DEVICE_OPENCL_C_VERSION);

  EXPECT_THAT(version, IsVersionAfter("OpenCL C"));
}

CASE(VersionGating, DeviceIsNoNewerThanItsPlatform, rule("ver.device-le-platform")) {
  EXPECT_LE(version_in(device_handle().info(CL_DEVICE_VERSION)),
            version_in(platform_handle().info(CL_PLATFORM_VERSION)));
}

CASE(VersionGating, NumericVersionsAgreeWithTheStrings, rule("ver.numeric"), needs(opencl_3_0)) {
  EXPECT_EQ(major_and_minor(platform_handle().number(CL_PLATFORM_NUMERIC_VERSION)), device().platform_version());
  EXPECT_EQ(major_and_minor(device_handle().number(CL_DEVICE_NUMERIC_VERSION)), device().version());
}

CASE(VersionGating, LanguageIsAtLeastTheMinimum, rule("ver.c-minimum"), needs(opencl_1_1)) {
  const int minimum = device().version() >= 300 ? 120 : std::min(device().version(), 200);

  EXPECT_GE(version_in(device_handle().info(CL_DEVICE_OPENCL_C_VERSION)), minimum);
}

CASE(VersionGating, LanguageListHoldsTheRequiredVersions, rules({"ver.c-all", "ver.c-on-3"}), needs(opencl_3_0)) {
  const int in_string = version_in(device_handle().info(CL_DEVICE_OPENCL_C_VERSION));

  EXPECT_THAT(listed_languages(),
              AllOf(Contains(100), Contains(110), Contains(120), Contains(300), Contains(in_string)));
}

CASE(VersionGating, OpenCL31HasItsRequiredFeatures, rule("ver.31-required"), needs(opencl(310))) {
  EXPECT_THAT(listed_languages(), Contains(310));
  EXPECT_GT(device_handle().number(CL_DEVICE_MAX_NUM_SUB_GROUPS), 0U);
  EXPECT_THAT(words_of(device_handle().info(CL_DEVICE_IL_VERSION)), Contains("SPIR-V_1.4"));
}

CASE(VersionGating, BothExtensionListsHoldTheSameNames, rule("ver.extensions"), needs(opencl_3_0)) {
  std::multiset<std::string> with_versions;
  for (const auto& entry : device_handle().info(CL_DEVICE_EXTENSIONS_WITH_VERSION))
    with_versions.insert(entry.at(0).get<std::string>());

  const auto plain = words_of(device_handle().info(CL_DEVICE_EXTENSIONS));
  expect_that(
      with_versions == plain,
      {Symptom::Kind::wrong_value, "the names in CL_DEVICE_EXTENSIONS", "others", "CL_DEVICE_EXTENSIONS_WITH_VERSION"},
      fmt::format("{} against {}", fmt::join(with_versions, " "), fmt::join(plain, " ")));
}

CASE(VersionGating, NewerQueryIsRefusedAndNotInvented, rule("ver.newer-query"),
     each_profile({"opencl-1.2", "older-device"}), each_form("get_info", {"default", "named"})) {
  EXPECT_THAT(TRY(device_handle().info(CL_DEVICE_SVM_CAPABILITIES)), FailsWith(CL_INVALID_VALUE));

  EXPECT_THAT(TRY(device_handle().info(CL_DEVICE_MAX_COMPUTE_UNITS)), Succeeds());
}

CASE(VersionGating, AbsentFeaturesAreReportedAbsent, rule("wrapper.unchanged"), posing_as("opencl-3.0-minimal")) {
  EXPECT_EQ(device_handle().number(CL_DEVICE_SVM_CAPABILITIES), 0U);
  EXPECT_EQ(device_handle().number(CL_DEVICE_IMAGE_SUPPORT), 0U);
  EXPECT_EQ(device_handle().number(CL_DEVICE_MAX_NUM_SUB_GROUPS), 0U);
  EXPECT_EQ(device_handle().info(CL_DEVICE_IL_VERSION), "");
}

SWEEP(VersionGating, OddVersionStringIsReadRightly, odd_version_strings(),
      rules({"wrapper.odd-answers", "ver.platform-string"}), posing_as("opencl-1.2"), fresh_process()) {
  const auto result = attempt_with(
      {answering_text(CL_PLATFORM_VERSION, point), answering_text(CL_DEVICE_VERSION, point)}, use_versioned_paths);

  EXPECT_THAT(result, Succeeds());
  expect_no_newer_call(result.calls);
}

CASE(VersionGating, VersionNewerThanTheHeadersWorks, rule("wrapper.odd-answers"), needs(opencl_3_0), fresh_process()) {
  const std::string version = "OpenCL 3.1 ";

  const auto result = attempt_with(
      {answering_text(CL_PLATFORM_VERSION, version), answering_text(CL_DEVICE_VERSION, version)}, use_versioned_paths);

  EXPECT_THAT(result, Succeeds());
}

SWEEP(VersionGating, HeaderCompiles, version_macros(), rule("wrapper.version-macros"), wrapper_only(),
      in_form("compile_header", "default")) {
  EXPECT_THAT(TRY(compile_header(point.first, point.second)), Succeeds());
}

}  // namespace clcompat
