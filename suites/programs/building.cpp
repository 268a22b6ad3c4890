// Sources, binaries, compiling and linking, on one device and on two.
#include "api/case.hpp"

namespace clcompat {
namespace {

Program compiled_file(const std::string& file, const BuildOptions& options = {}) {
  auto program = context().program(source(file));
  program.compile(options);
  return program;
}

Traits build_forms() { return each_form("build_program", {"default", "uncached"}); }

int report_on(const Context& owner, const Object& member, const Program& program) {
  const auto on = owner.queue_on(member);
  const auto out = owner.output(1);
  on.launch(program.kernel("report"), {out}, {{1}});
  return on.read_ints(out).at(0);
}

}  // namespace

CASE(Programs, SourceArrivesWhole, rules({"prog.source", "prog.source-query"}),
     each_form("create_program", {"default", "pieces"})) {
  const auto text = "// Gr\u00FC\u00DFe, 100% {plain} \\ text.\n#define VALUE 7\n" + source("value");
  const auto program = context().program(text);

  EXPECT_EQ(program.info(CL_PROGRAM_SOURCE), text);
  program.build();

  EXPECT_THAT(report_of(program), ElementsAre(7));
}

CASE(Programs, SourceWithoutAFinalNewlineBuilds, rule("prog.source"), build_forms()) {
  const auto program = context().program("kernel void report(global int* out) { out[0] = 7; } // the end");

  program.build();

  EXPECT_THAT(report_of(program), ElementsAre(7));
}

CASE(Programs, StatusFollowsTheBuild, rules({"build.status", "build.binary-type"}), needs(opencl_1_2),
     each_form("get_info", {"default", "named"})) {
  const auto program = context().program(source("value"));
  EXPECT_EQ(program.info(CL_PROGRAM_BUILD_STATUS), CL_BUILD_NONE);

  program.build();

  EXPECT_EQ(program.info(CL_PROGRAM_BUILD_STATUS), CL_BUILD_SUCCESS);
  EXPECT_EQ(program.info(CL_PROGRAM_BINARY_TYPE), CL_PROGRAM_BINARY_TYPE_EXECUTABLE);
}

CASE(Programs, StatusAfterAFailedBuildIsError, rules({"build.status", "build.failure"}), build_forms()) {
  const auto program = context().program(source("broken"));

  EXPECT_THAT(TRY(program.build()), Fails());

  EXPECT_EQ(program.info(CL_PROGRAM_BUILD_STATUS), CL_BUILD_ERROR);
}

CASE(Programs, RebuildUsesTheNewOptions, rules({"build.kernels-attached", "wrapper.no-stale-state"}), build_forms()) {
  const auto program = context().program(source("value"));
  program.build({"-D VALUE=1"});

  program.build({"-D VALUE=7"});

  EXPECT_THAT(report_of(program), ElementsAre(7));
}

CASE(Programs, FailedBuildCanBeRepeatedWithBetterOptions, rule("build.kernels-attached"), build_forms()) {
  const auto program = context().program(source("broken"));
  EXPECT_THAT(TRY(program.build()), Fails());

  program.build({"-D MENDED"});

  EXPECT_THAT(report_of(program), ElementsAre(7));
}

CASE(Programs, RebuildWithAKernelAttachedIsRefused, rule("build.kernels-attached")) {
  const auto program = plainly_built(context(), source("value"));
  const auto report = program.kernel("report");

  EXPECT_THAT(TRY(program.build()), FailsWith(CL_INVALID_OPERATION));
}

CASE(Programs, KernelNamesAreListed, rule("build.kernel-names"), needs(opencl_1_2)) {
  const auto program = shared_program("basics");

  EXPECT_THAT(program.kernel_names(), UnorderedElementsAre("add_to", "touch"));
  EXPECT_THAT(program.info(CL_PROGRAM_KERNEL_NAMES), AnyOf("add_to;touch", "touch;add_to"));
  EXPECT_EQ(program.number(CL_PROGRAM_NUM_KERNELS), 2U);
}

CASE(Programs, KernelCountNeedsAnExecutable, rule("build.kernel-names"), needs(opencl_1_2)) {
  EXPECT_THAT(TRY(context().program(source("value")).info(CL_PROGRAM_NUM_KERNELS)),
              FailsWith(CL_INVALID_PROGRAM_EXECUTABLE));
}

CASE(Programs, BinaryBuildsIntoTheSameKernel, rules({"prog.binary-build", "prog.binary-query"}), build_forms()) {
  const auto original = shared_program("value", {"-D VALUE=7"});
  const auto binaries = original.binaries();
  ASSERT_EQ(Json({binaries.at(0).size()}), original.info(CL_PROGRAM_BINARY_SIZES));

  const auto program = context().program_from_binaries({device_handle()}, binaries);
  program.build();

  EXPECT_THAT(report_of(program), ElementsAre(7));
}

CASE(Programs, BadBinaryIsRefused, rule("prog.binary-bad"), fresh_process()) {
  EXPECT_THAT(TRY(context().program_from_binaries({device_handle()}, {bytes(256, 0)}).build()),
              FailsWith(CL_INVALID_BINARY));
}

CASE(Programs, BadIlIsRefused, rule("prog.il"), needs(opencl_2_1), fresh_process()) {
  const bool takes_il = !device().text(CL_DEVICE_IL_VERSION).empty();

  EXPECT_THAT(TRY(context().program_from_il(broken_spirv())),
              takes_il ? FailsWith(CL_INVALID_VALUE) : FailsWith({CL_INVALID_VALUE, CL_INVALID_OPERATION}));
}

CASE(Programs, CompiledObjectsLink, rules({"link.errors", "build.binary-type"}), needs(opencl_1_2),
     each_form("link_program", {"default", "pair"})) {
  const auto caller = compiled_file("caller");
  EXPECT_EQ(caller.info(CL_PROGRAM_BINARY_TYPE), CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT);

  const auto program = context().link({caller, compiled_file("callee")});

  EXPECT_THAT(report_of(program), ElementsAre(42));
}

CASE(Programs, LibraryLinksLater, rules({"opt.library", "build.binary-type"}), needs(opencl_1_2)) {
  const auto library = context().link({compiled_file("callee")}, {"-create-library"});
  EXPECT_EQ(library.info(CL_PROGRAM_BINARY_TYPE), CL_PROGRAM_BINARY_TYPE_LIBRARY);

  EXPECT_THAT(report_of(context().link({compiled_file("caller"), library})), ElementsAre(42));
}

CASE(Programs, LinkTakesEveryObject, rule("wrapper.unchanged"), needs(opencl_1_2)) {
  const auto unused = context().program("int unused(void) { return 0; }");
  unused.compile();

  const auto program = context().link({shared_compiled("caller"), unused, shared_compiled("callee")});

  EXPECT_THAT(report_of(program), ElementsAre(42));
}

CASE(Programs, RefusalToBuildALinkedProgramArrives, rules({"wrapper.error-arrives", "build.linked"}),
     needs(opencl_1_2)) {
  const auto program = context().link({shared_compiled("caller"), shared_compiled("callee")});

  // No driver that was tried refuses this, though the specification says to. So the layer does.
  const auto result = TRY_WITH(failing("clBuildProgram", CL_INVALID_OPERATION), program.build());

  EXPECT_THAT(result, FailsWith(CL_INVALID_OPERATION));
}

CASE(Programs, LinkOfAnUncompiledInputIsRefused, rule("link.mixed-inputs"), needs(opencl_1_2), fresh_process()) {
  const std::vector inputs{compiled_file("caller"), context().program(source("callee"))};

  EXPECT_THAT(TRY(context().link(inputs)), FailsWith(CL_INVALID_OPERATION));
}

CASE(Programs, EmbeddedHeadersKeepTheirNames, rule("compile.headers"), needs(opencl_1_2)) {
  const std::vector<Header> headers{{"tens.h", context().program("#define TENS 40\n")},
                                    {"ones.h", context().program("#define ONES 2\n")}};
  const auto program =
      context().program("#include \"ones.h\"\n#define VALUE ONES\n#include \"tens.h\"\n" + source("value"));

  program.compile({}, headers);

  EXPECT_THAT(report_of(context().link({program})), ElementsAre(2));
}

CASE(Programs, BuildCoversEveryDevice, rules({"build.defaults", "prog.binary-query"}), two_devices(), build_forms()) {
  const auto both = new_context({device_handle(), second_device()});
  const auto program = both.program(source("value"));

  program.build({"-D VALUE=7"});

  EXPECT_THAT(program.binaries(), ElementsAre(Not(IsEmpty()), Not(IsEmpty())));
  for (const auto& member : {device_handle(), second_device()}) EXPECT_EQ(report_on(both, member, program), 7);
}

SWEEP(Programs, OneStepBuildCoversEveryDevice, (Points<bool>{{"cold", false}, {"warm", true}}),
      rules({"wrapper.caches-agree", "build.defaults"}), two_devices(),
      each_form("create_built_program", {"default", "cached"})) {
  const auto text =
      fmt::format("// warm: {}, {}\n#define VALUE 7\n{}", point, form_of("create_built_program"), source("value"));
  if (point) context().built_program(text);
  const auto both = new_context({device_handle(), second_device()});

  const auto program = both.built_program(text);

  for (const auto& member : {device_handle(), second_device()}) EXPECT_EQ(report_on(both, member, program), 7);
}

CASE(Programs, BuildForOneDeviceGoesToThatDevice, rule("wrapper.unchanged"), two_devices(), build_forms()) {
  const auto both = new_context({device_handle(), second_device()});
  const auto program = both.program("// for the second device\n" + source("value"));
  const auto second = both.queue_on(second_device()).info(CL_QUEUE_DEVICE);

  const auto result = TRY_WITH(failing("clBuildProgram", CL_OUT_OF_RESOURCES), program.build({}, {second_device()}));

  expect_sent(result.calls, "clBuildProgram", {{"device_list", Json::array({second})}});
}

CASE(Programs, BuildQueryIsAboutTheDeviceNamed, rule("wrapper.unchanged"), two_devices()) {
  const auto both = new_context({device_handle(), second_device()});
  const auto second = both.queue_on(second_device()).info(CL_QUEUE_DEVICE);

  plainly_built(both, source("value")).info_for(second_device(), CL_PROGRAM_BUILD_STATUS);

  expect_sent(calls(), "clGetProgramBuildInfo", {{"device", second}});
}

CASE(Programs, BuildForAForeignDeviceIsRefused, rule("build.args"), two_devices()) {
  const auto foreign = second_device();

  EXPECT_THAT(TRY(context().program(source("value")).build({}, {foreign})), FailsWith(CL_INVALID_DEVICE));
}

CASE(Programs, BuildWorksAfterUnloadingTheCompiler, rule("wrapper.goes-on"), needs(opencl_1_2), fresh_process()) {
  unload_compiler();

  EXPECT_THAT(report_of(plainly_built(context(), source("value"), {"-D VALUE=7"})), ElementsAre(7));
}

}  // namespace clcompat
