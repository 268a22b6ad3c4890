// A wrapper's caches, cold and warm, must not change what a build gives.
#include "api/case.hpp"

namespace clcompat {
namespace {

Points<std::string> cached_ways() {
  return {{"build_program", "build_program"},
          {"create_built_program", "create_built_program", each_form("create_built_program", {"default", "cached"})}};
}

// No other test builds this text, so its first build is cold in whatever order the tests run.
std::string own(const std::string& text) {
  return fmt::format("{}// {}\n", text, testing::UnitTest::GetInstance()->current_test_info()->name());
}

// A cache in memory may belong to a context, and hide the one on disk.
std::vector<std::pair<std::string, Context>> temperatures() {
  return {{"cold", context()}, {"warm", context()}, {"warm, in another context", new_context()}};
}

// Nothing is asked of the program before its build: that would bypass some caches.
Program built_by(const std::string& operation, const std::string& text, const BuildOptions& options = {},
                 const Context& owner = context()) {
  if (operation == "create_built_program") return owner.built_program(own(text), options);
  auto program = owner.program(own(text));
  program.build(options);
  return program;
}

Points<std::string> include_lines() {
  return {{"plain", "#include \"cached.h\"\n"},
          {"angle_brackets", "#include <cached.h>\n"},
          {"line_comment", "#include \"cached.h\" // note\n"},
          {"block_comment", "#include \"cached.h\" /* note */\n"},
          {"indented", "  #  include \"cached.h\"\n"},
          {"by_macro", "#define HEADER \"cached.h\"\n#include HEADER\n"},
          {"nested", "#include \"outer.h\"\n"}};
}

}  // namespace

SWEEP(Programs, WarmBuildEqualsCold, cached_ways(), rule("wrapper.caches-agree"), fresh_process()) {
  const auto text = "#define VALUE 7\n" + source("value");
  EXPECT_THAT(report_of(built_by(point, text)), ElementsAre(7));

  EXPECT_THAT(report_of(built_by(point, text)), ElementsAre(7)) << "in the same process";
  restart_adapter();
  EXPECT_THAT(report_of(built_by(point, text)), ElementsAre(7)) << "in the next process";
}

SWEEP(Programs, CacheTellsOptionsApart, cached_ways(), rule("wrapper.caches-agree")) {
  for (const int value : {1, 7, 1}) {
    EXPECT_THAT(report_of(built_by(point, source("value"), {fmt::format("-D VALUE={}", value)})), ElementsAre(value));
  }
  EXPECT_THAT(report_of(built_by(point, source("value"))), ElementsAre(-1));
}

SWEEP(Programs, CacheTellsSourcesApart, cached_ways(), rule("wrapper.caches-agree")) {
  for (const int value : {12, 21, 12}) {
    EXPECT_THAT(report_of(built_by(point, fmt::format("#define VALUE {}\n{}", value, source("value")))),
                ElementsAre(value));
  }
}

SWEEP(Programs, CacheTellsContextsApart, cached_ways(), rule("wrapper.caches-agree")) {
  const auto text = "#define VALUE 7\n" + source("value");
  EXPECT_THAT(report_of(built_by(point, text)), ElementsAre(7));
  const auto other = new_context();
  const auto other_queue = other.queue();
  const auto out = other.output(1);

  other_queue.launch(built_by(point, text, {}, other).kernel("report"), {out}, {{1}});

  EXPECT_THAT(other_queue.read_ints(out), ElementsAre(7));
}

SWEEP(Programs, EditedHeaderIsSeen, include_lines(), rule("wrapper.caches-agree")) {
  const auto folder = write_file("cached.h", "#define VALUE 1\n");
  write_file("outer.h", "#include \"cached.h\"\n");
  EXPECT_THAT(report_of(built_by("build_program", point + source("value"), {"-I " + folder})), ElementsAre(1));

  write_file("cached.h", "#define VALUE 2\n");

  because("a build after a header was edited");
  EXPECT_THAT(report_of(built_by("build_program", point + source("value"), {"-I " + folder})), ElementsAre(2));
}

CASE(Programs, EditedHeaderIsSeenByTheOneStepBuild, rule("wrapper.caches-agree")) {
  const auto folder = write_file("cached.h", "#define VALUE 1\n");
  const auto text = "#include \"cached.h\"\n" + source("value");
  EXPECT_THAT(report_of(context().built_program(text, {"-I " + folder})), ElementsAre(1));

  write_file("cached.h", "#define VALUE 2\n");

  EXPECT_THAT(report_of(context().built_program(text, {"-I " + folder})), ElementsAre(2));
}

CASE(Programs, NewHeaderInAnEarlierFolderIsSeen, rule("wrapper.caches-agree")) {
  const BuildOptions options{"-I " + write_file("first/other.h", "\n"),
                             "-I " + write_file("second/cached.h", "#define VALUE 1\n")};
  const auto text = "#include \"cached.h\"\n" + source("value");
  EXPECT_THAT(report_of(built_by("build_program", text, options)), ElementsAre(1));

  write_file("first/cached.h", "#define VALUE 2\n");

  EXPECT_THAT(report_of(built_by("build_program", text, options)), ElementsAre(2));
}

SWEEP(Programs, WarmBuildKeepsArgumentNames, cached_ways(), rules({"wrapper.caches-agree", "opt.arg-info"}),
      needs(opencl_1_2)) {
  for (const auto& [temperature, owner] : temperatures()) {
    const auto report = built_by(point, source("value"), {"-cl-kernel-arg-info"}, owner).kernel("report");

    EXPECT_EQ(report.info(CL_KERNEL_ARG_NAME, 0), "out") << temperature;
  }
}

CASE(Programs, EditedHeaderBesideItsIncluderIsSeen, rule("wrapper.caches-agree")) {
  const auto folder = write_file("top.h", "\n");
  const auto text = "#include \"inner/outer.h\"\n" + source("value");
  write_file("inner/outer.h", "#include \"beside.h\"\n");

  for (const int value : {1, 2}) {
    write_file("inner/beside.h", fmt::format("#define VALUE {}\n", value));

    EXPECT_THAT(report_of(built_by("build_program", text, {"-I " + folder})), ElementsAre(value));
  }
}

CASE(Programs, EditedHeaderIsSeenAmongOtherOptions, rule("wrapper.caches-agree"),
     each_form("build_program", {"default", "list"})) {
  const auto text = "#include \"cached.h\"\n" + source("value");

  for (const int value : {1, 2}) {
    const auto folder = write_file("cached.h", fmt::format("#define VALUE {}\n", value));

    EXPECT_THAT(report_of(built_by("build_program", text, {"-D OTHER -I " + folder})), ElementsAre(value));
  }
}

SWEEP(Programs, BuiltProgramTellsItsSource, cached_ways(), rules({"wrapper.keeps-source", "prog.source-query"})) {
  const auto text = source("value");

  for (const auto& [temperature, owner] : temperatures()) {
    const std::string got = built_by(point, text, {}, owner).info(CL_PROGRAM_SOURCE);
    const auto* other = got.empty()                  ? "an empty text"
                        : got.starts_with(own(text)) ? "that with an addition"
                                                     : "another text";
    expect_that(got == own(text), {Symptom::Kind::wrong_value, "the source that was given", other},
                fmt::format("{}: {}", temperature, got));
  }
}

}  // namespace clcompat
