// What a build does when told nothing, and options that must be refused.
#include "api/case.hpp"

namespace clcompat {
namespace {

Points<std::string> ways_without_options() {
  return {{"build_program", "build_program", each_form("build_program", {"default", "uncached"})},
          {"create_built_program", "create_built_program", each_form("create_built_program", {"default", "cached"})}};
}

Program built_without_options(const std::string& operation, const std::string& text) {
  if (operation == "create_built_program") return context().built_program(text);
  auto program = context().program(text);
  program.build();
  return program;
}

Program compiled_value() {
  auto program = context().program(source("value"));
  program.compile({"-D VALUE=7"});
  return program;
}

const Need no_opencl_c_2{"a compiler without OpenCL C 2.0",
                         [](const Device& device) { return !device.has_language(200); }};

}  // namespace

CASE(BuildOptions, DefaultLanguageIsTheHighest1x, rule("opt.std-default"), needs(opencl_1_2),
     each_form("build_program", {"default", "uncached"})) {
  const auto program = built_without_options("build_program", "#define VALUE __OPENCL_C_VERSION__\n" + source("value"));

  EXPECT_THAT(report_of(program), ElementsAre(120));
}

SWEEP(BuildOptions, MacrosMatchTheDevice, ways_without_options(), rules({"macro.device", "opt.fast-relaxed"})) {
  const auto macros = report_of(built_without_options(point, source("macros")), 3);

  EXPECT_THAT(macros,
              ElementsAre(0, device().number(CL_DEVICE_ENDIAN_LITTLE), device().number(CL_DEVICE_IMAGE_SUPPORT)));
}

SWEEP(BuildOptions, WrapperAddsNoLanguageThatTheDeviceLacks, ways_without_options(), rule("wrapper.within-limits"),
      each_profile({"opencl-1.1", "opencl-1.2", "opencl-3.0-minimal", "older-device"})) {
  const auto result = TRY(built_without_options(point, source("value")));

  for (const auto& build : result.calls.named("clBuildProgram")) {
    const auto options = build.args["options"].dump();
    if (const auto at = options.find("-cl-std="); at != std::string::npos) {
      const auto language = version_in(options.substr(at));
      expect_of_call(device().has_language(language), build.name, "a language that the device has",
                     "-cl-std=CL" + version_text(language));
    }
  }
  EXPECT_THAT(result, Succeeds());
}

CASE(BuildOptions, WrappersOwnOptionsAreWellFormed, rule("wrapper.unchanged"),
     each_form("build_program", {"default", "uncached"})) {
  // The layer stops the build, so that no cache of the wrapper's can answer the next run in the driver's place.
  const auto program = context().program("// options of the wrapper's own\n" + source("value"));
  const auto result = TRY_WITH(failing("clBuildProgram", CL_BUILD_PROGRAM_FAILURE), program.build());

  const auto options = result.calls.sent_to("clBuildProgram")["options"];
  const auto sent = options.is_string() ? options.get<std::string>() : "";
  const auto changes_results =
      testing::ContainsRegex("-cl-(single-precision|denorms|mad-|no-signed|unsafe|finite|fast)");
  expect_of_call(!testing::Value(sent, changes_results), "clBuildProgram",
                 "no added option that changes what a kernel computes", "one", sent);
  // Each word is an option, or the one argument of -I or -D, which may be in double quotes.
  const auto well_formed = testing::MatchesRegex(R"(( *(-[ID] *("[^"]*"|[^ "]+)|-[^ ]+))* *)");
  expect_of_call(testing::Value(sent, well_formed), "clBuildProgram", "well-formed options", "a stray word", sent);
}

// Before OpenCL 2.0 the specification does not know this option, and leaves it to the vendor.
CASE(BuildOptions, LanguageThatTheDeviceLacksIsRefused, rule("opt.std-unsupported"), needs(opencl_2_0),
     needs(no_opencl_c_2), each_form("build_program", {"default", "list", "uncached"})) {
  const auto program = context().program(source("value"));

  EXPECT_THAT(TRY(program.build({"-cl-std=CL2.0"})), FailsWith({CL_BUILD_PROGRAM_FAILURE, CL_INVALID_BUILD_OPTIONS}));
}

CASE(BuildOptions, UnknownBuildOptionIsRefused, rule("build.bad-option"),
     each_form("build_program", {"default", "list", "uncached"})) {
  const auto program = context().program(source("value"));

  EXPECT_THAT(TRY(program.build({"-bogus-option"})), FailsWith(CL_INVALID_BUILD_OPTIONS));
}

CASE(BuildOptions, UnknownCompileOptionIsRefused, rule("compile.errors"), needs(opencl_1_2),
     each_form("compile_program", {"default", "list"})) {
  const auto program = context().program(source("value"));

  EXPECT_THAT(TRY(program.compile({"-bogus-option"})), FailsWith(CL_INVALID_COMPILER_OPTIONS));
}

CASE(BuildOptions, UnknownLinkOptionIsRefused, rule("link.errors"), needs(opencl_1_2)) {
  const auto object = compiled_value();

  EXPECT_THAT(TRY(context().link({object}, {"-bogus-option"})), FailsWith(CL_INVALID_LINKER_OPTIONS));
}

CASE(BuildOptions, LinkerTakesMathOptions, rule("opt.link-math"), needs(opencl_1_2)) {
  const auto program = context().link({compiled_value()}, {"-cl-finite-math-only", "-cl-denorms-are-zero"});

  EXPECT_THAT(report_of(program), ElementsAre(7));
}

CASE(BuildOptions, ExactDivisionIsGivenOrRefused, rule("opt.divide-sqrt"), needs(opencl_1_2)) {
  const bool capable = (device().number(CL_DEVICE_SINGLE_FP_CONFIG) & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT) != 0;
  const auto program = context().program(source("value"));

  EXPECT_THAT(TRY(program.build({"-cl-fp32-correctly-rounded-divide-sqrt"})), capable ? Succeeds() : Fails());
}

CASE(BuildOptions, QueryGivesTheOptionsBack, rule("build.options-query"),
     each_form("build_program", {"default", "list", "uncached"})) {
  // A source of its own keeps a wrapper's cache cold: drivers need not record options for a binary.
  const auto program = context().program("// options by " + form_of("build_program") + "\n" + source("value"));

  program.build({"-D VALUE=7"});

  EXPECT_THAT(program.info(CL_PROGRAM_BUILD_OPTIONS).get<std::string>(), HasSubstr("-D VALUE=7"));
}

CASE(BuildOptions, ArgumentNamesComeWithTheirOption, rule("opt.arg-info"), needs(opencl_1_2),
     each_form("build_program", {"default", "uncached"})) {
  const auto program = context().program(source("value"));
  program.build({"-cl-kernel-arg-info"});
  const auto report = program.kernel("report");

  EXPECT_EQ(report.info(CL_KERNEL_ARG_NAME, 0), "out");
  EXPECT_EQ(report.info(CL_KERNEL_ARG_TYPE_NAME, 0), "int*");
  EXPECT_EQ(report.info(CL_KERNEL_ARG_ADDRESS_QUALIFIER, 0), CL_KERNEL_ARG_ADDRESS_GLOBAL);
}

}  // namespace clcompat
