// Each option by each way of building, judged by what the driver received and by what the kernel computed.
#include <algorithm>
#include <iterator>
#include <sstream>

#include "api/case.hpp"

namespace clcompat {
namespace {

struct Choice {
  BuildOptions options;
  int value;  // what kernels/value.cl then reports
  std::string operation{};
};

Points<Choice> by_every_way(const Points<Choice>& choices) {
  const std::vector<Traits> ways{each_form("build_program", {"default", "list", "mixed_list", "uncached"}),
                                 each_form("create_built_program", {"default", "cached"}),
                                 combine({each_form("compile_program", {"default", "list"}), needs(opencl_1_2)})};
  Points<Choice> points;
  for (const auto& [label, choice, traits] : choices) {
    for (const auto& way : ways) {
      points.push_back(
          {label + "/" + way.operation, {choice.options, choice.value, way.operation}, combine({traits, way})});
    }
  }
  return points;
}

Program build_by(const std::string& operation, const std::string& text, const BuildOptions& options) {
  if (operation == "create_built_program") return context().built_program(text, options);
  auto program = context().program(text);
  if (operation == "compile_program") {
    program.compile(options);
    return context().link({program});
  }
  program.build(options);
  return program;
}

// "-D A" and "-DA" become one word, as they mean the same.
Names option_words(const std::string& text) {
  std::istringstream stream(text);
  Names words;
  for (std::string word; stream >> word;) {
    if (!words.empty() && (words.back() == "-D" || words.back() == "-I")) {
      words.back() += word;
    } else {
      words.push_back(word);
    }
  }
  return words;
}

// A wrapper may add options. A binary from its cache needs none, and without the layer nothing is seen.
void expect_received(const Calls& seen, const BuildOptions& options) {
  if (seen.named("clCreateProgramWithSource").empty()) return;
  const auto* call = seen.named("clCompileProgram").empty() ? "clBuildProgram" : "clCompileProgram";
  const auto sent = seen.sent_to(call)["options"];
  const auto wanted = option_words(fmt::format("{}", fmt::join(options, " ")));
  auto received = option_words(sent.is_string() ? sent.get<std::string>() : "");
  std::erase_if(received, [&](const std::string& word) { return std::ranges::count(wanted, word) == 0; });
  expect_of_call(received == wanted, call, "the options that were given",
                 fmt::format("{} of their {} words", received.size(), wanted.size()), "The driver got " + sent.dump());
}

void expect_choice(const Choice& choice, const std::string& text = source("value")) {
  Program program;
  const auto result = TRY(program = build_by(choice.operation, text, choice.options));
  expect_received(result.calls, choice.options);
  if (result.failure) throw Failure(*result.failure);
  EXPECT_THAT(report_of(program), ElementsAre(choice.value));
}

Points<Choice> definitions() {
  return {{"none", {{}, -1}, rule("build.defaults")},
          {"number", {{"-D VALUE=7"}, 7}},
          {"name_alone", {{"-D VALUE"}, 1}},
          {"flag_and_name_apart", {{"-D", "VALUE=7"}, 7}},
          {"several", {{"-D A=3", "-D B=4", "-D VALUE=A*B"}, 12}},
          {"several_in_one_string", {{"-D A=3 -D B=4", "-D VALUE=A*B"}, 12}},
          {"float_with_suffix", {{"-D SCALE=2.5f", "-D VALUE=SCALE*4"}, 10}},
          {"braces", {{"-D VALUE=((int[]){5,6,7})[1]"}, 6}},
          {"punctuation", {{"-D VALUE=(17%5==2&&1<2?~-9|16:0)"}, 24}}};
}

Points<Choice> languages() {
  const auto language = [](int version) -> Point<Choice> {
    return {version_text(version),
            {{"-cl-std=CL" + version_text(version), "-D VALUE=__OPENCL_C_VERSION__"}, version},
            needs(opencl_c(version))};
  };
  return {{"1.1", {{"-cl-std=CL1.1", "-D VALUE=CL_VERSION_1_1"}, 110}, needs(opencl_c(110))},
          language(120),
          language(200),
          language(300)};
}

Points<Choice> math_and_warning_options() {
  const auto accepted = [](const std::string& option, const std::string& id, const Traits& more = {}) -> Point<Choice> {
    return {option.substr(1), {{option, "-D VALUE=7"}, 7, "build_program"}, combine({rule(id), more})};
  };
  return {accepted("-cl-denorms-are-zero", "opt.denorms"),
          accepted("-cl-opt-disable", "opt.disable"),
          accepted("-cl-mad-enable", "opt.mad"),
          accepted("-cl-no-signed-zeros", "opt.signed-zeros"),
          accepted("-cl-unsafe-math-optimizations", "opt.unsafe-math"),
          accepted("-cl-finite-math-only", "opt.finite-math"),
          accepted("-w", "opt.warnings"),
          accepted("-Werror", "opt.warnings"),
          accepted("-g", "opt.debug", needs(opencl_2_0))};
}

Points<Choice> options_with_effects() {
  return {{"single_precision_constant",
           {{"-cl-single-precision-constant", "-D VALUE=sizeof(1.0)"}, 4},
           rule("opt.single-constant")},
          {"fast_relaxed_math",
           {{"-cl-fast-relaxed-math", "-D VALUE=__FAST_RELAXED_MATH__"}, 1},
           rule("opt.fast-relaxed")}};
}

Points<Choice> one_way_each() { return by_every_way({{"header", {{}, 31}}}); }

}  // namespace

SWEEP(BuildOptions, DefinitionReachesTheKernel, by_every_way(definitions()), rule("opt.define")) {
  expect_choice(point);
}

SWEEP(BuildOptions, LanguageVersionIsUsed, by_every_way(languages()), rules({"opt.std-values", "macro.c-version"})) {
  expect_choice(point);
}

SWEEP(BuildOptions, MathOptionTakesEffect, by_every_way(options_with_effects())) { expect_choice(point); }

SWEEP(BuildOptions, StandardOptionIsAccepted, math_and_warning_options(),
      each_form("build_program", {"default", "list"})) {
  expect_choice(point);
}

SWEEP(BuildOptions, IncludeFolderIsSearched, one_way_each(), rule("opt.include")) {
  const auto folder = write_file("headers/value.h", "#define VALUE 31\n");

  expect_choice({{"-I " + folder}, point.value, point.operation}, "#include \"value.h\"\n" + source("value"));
}

CASE(BuildOptions, QuotedIncludeFolderMayHoldASpace, rule("opt.include"), needs(opencl(220)),
     each_form("build_program", {"default", "list", "uncached"})) {
  const auto folder = write_file("my headers/value.h", "#define VALUE 32\n");

  const auto program = build_by("build_program", "#include \"value.h\"\n" + source("value"), {"-I \"" + folder + "\""});

  EXPECT_THAT(report_of(program), ElementsAre(32));
}

CASE(BuildOptions, QuotesAndBackslashesReachTheDriver, rule("wrapper.unchanged"),
     each_form("build_program", {"default", "list", "uncached"})) {
  const std::string options = R"(-I "/my headers" -D LETTER='\n')";
  const auto program = context().program(source("value"));

  // Drivers read quotes in different ways, so the layer stops the build.
  const auto result = TRY_WITH(failing("clBuildProgram", CL_INVALID_BUILD_OPTIONS), program.build({options}));

  const auto sent = result.calls.sent_to("clBuildProgram").value("options", "");
  expect_of_call(sent.find(options) != std::string::npos, "clBuildProgram", "the options that were given",
                 sent.find("/my headers") == std::string::npos ? "none of them" : "other quotes or backslashes",
                 "The driver got " + sent);
}

CASE(BuildOptions, LettersOutsideAsciiReachTheDriver, rule("wrapper.unchanged"),
     each_form("build_program", {"default", "list", "uncached"})) {
  const std::string options = "-I /caf\u00E9/\u6838";
  // A source of its own keeps a wrapper's cache cold.
  const auto program = context().program("// letters by " + form_of("build_program") + "\n" + source("value"));

  // Whether a driver takes such a name is its own affair.
  const auto seen = observe([&] { TRY(program.build({options})); });

  const auto sent = seen.sent_to("clBuildProgram").value("options", "");
  expect_of_call(sent.find(options) != std::string::npos, "clBuildProgram", "the options that were given",
                 sent.find("/caf") == std::string::npos ? "none of them" : "other letters", "The driver got " + sent);
}

CASE(BuildOptions, LongListOfOptionsArrivesWhole, rule("wrapper.unchanged"),
     each_form("build_program", {"default", "list", "uncached"})) {
  BuildOptions options;
  for (const int number : counting(400)) options.push_back(fmt::format("-D UNUSED_{}={}", number, number));
  const auto owner = context();

  // Drivers have limits of their own, so the layer stops the build.
  const auto result =
      TRY_WITH(failing("clBuildProgram", CL_INVALID_BUILD_OPTIONS), owner.program(source("value")).build(options));

  expect_of_call(!result.calls.named("clCreateProgramWithSource").empty(), "clCreateProgramWithSource", "a call",
                 "none");
  expect_received(result.calls, options);
}

CASE(BuildOptions, OneListServesThreePrograms, rules({"opt.define", "wrapper.leaves-arguments"}),
     scenario("masked-build-error"), each_form("build_program", {"default", "list", "mixed_list"})) {
  BuildOptions options{"-D WIDTH=16", "-D SCALE=0.5f"};

  for (const int round : {1, 2, 3}) {
    options.push_back(fmt::format("-D STEP{}={}", round, round));
    const auto program =
        context().program(fmt::format("#define VALUE WIDTH * SCALE + STEP{}\n{}", round, source("value")));
    const auto afterwards = program.build(options);

    EXPECT_THAT(afterwards, AnyOf(Json(), Json(options)));
    EXPECT_THAT(report_of(program), ElementsAre(8 + round));
  }
}

}  // namespace clcompat
