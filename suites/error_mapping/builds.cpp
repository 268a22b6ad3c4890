// Failed builds, compiles and links: the code, the class, the routine and the log.
#include "api/case.hpp"
#include "api/failing_calls.hpp"

namespace clcompat {
namespace {

const std::string planted_log = "input:2:48: error: planted in the log";

struct BadBuild {
  std::string call;
  int code;
  Action make;
};

// The layer fails the link, because drivers differ on whether an undefined function does.
void link_two() { context().link({shared_compiled("caller"), shared_compiled("callee")}); }

Injection link_failing_with_object() {
  return {.call = "clLinkProgram", .action = Injection::Action::fail_with_object, .status = CL_LINK_PROGRAM_FAILURE};
}

Points<BadBuild> bad_builds() {
  return {{"build_program",
           {"clBuildProgram", CL_BUILD_PROGRAM_FAILURE, [] { context().program(source("broken")).build(); }},
           each_form("build_program", {"default", "list", "uncached"})},
          {"create_built_program",
           {"clBuildProgram", CL_BUILD_PROGRAM_FAILURE, [] { context().built_program(source("broken")); }},
           each_form("create_built_program", {"default", "cached"})},
          {"compile_program",
           {"clCompileProgram", CL_COMPILE_PROGRAM_FAILURE, [] { context().program(source("broken")).compile(); }},
           combine({needs(opencl_1_2), each_form("compile_program", {"default", "list"})})}};
}

Points<std::string> odd_logs() {
  return {{"empty", ""},
          {"not_utf8", "erreur: caract\xE8re inattendu \xFF\xFE"},
          {"format_characters", "error: %s %n {0} {} \\"},
          {"large", std::string(200'000, 'e')}};
}

Traits link_forms() { return combine({needs(opencl_1_2), each_form("link_program", {"default", "pair"})}); }

void expect_log(const Failure& failure) {
  if (failure.is_bare_status()) skip(Lack::wrapper, "the wrapper returns bare status codes");
  expect_mention(failure, "the log", {planted_log});
}

}  // namespace

SWEEP(ErrorMapping, BadSourceFailsWithItsCode, bad_builds(), rules({"build.failure", "compile.errors"})) {
  EXPECT_THAT(attempt(point.make), FailsWith(point.code));

  EXPECT_THAT(attempt(point.make), FailsWith(point.code)) << "the second time";
}

SWEEP(ErrorMapping, FailureCarriesTheLog, bad_builds(), rule("wrapper.attaches-log")) {
  expect_log(attempt_with({answering_text(CL_PROGRAM_BUILD_LOG, planted_log)}, point.make).failed());
}

SWEEP(ErrorMapping, LogIsAttachedOnceAndWhole, bad_builds(), rule("wrapper.unchanged")) {
  const auto failure = attempt_with({answering_text(CL_PROGRAM_BUILD_LOG, planted_log)}, point.make).failed();

  if (failure.log.empty()) skip(Lack::wrapper, "the failure has no log of its own");
  expect_of_message(failure.log == planted_log, failure, "the log once and whole", checking::in_words(failure.log));
}

CASE(ErrorMapping, FailureHasOneLogForEachDevice, rule("wrapper.unchanged"), wrapper_only()) {
  const auto program = context().program(source("broken"));

  for (const auto& devices : {std::vector<Object>{}, std::vector{device_handle()}}) {
    const auto failure = TRY(program.build({}, devices)).failed();

    if (failure.log_entries.is_null()) skip(Lack::wrapper, "the wrapper does not give the log as a list");
    expect_of_message(failure.log_entries == 1, failure, "1 log for 1 device", failure.log_entries.dump());
  }
}

CASE(ErrorMapping, FailureCarriesTheLogOfEachDevice, rule("wrapper.attaches-log"), two_devices(),
     each_form("build_program", {"default", "uncached"})) {
  const auto program = new_context({device_handle(), second_device()}).program(source("broken"));

  const auto failure = TRY_WITH(answering_text(CL_PROGRAM_BUILD_LOG, planted_log), program.build()).failed();

  const auto text = failure.log.empty() ? failure.message : failure.log;
  if (text.find(planted_log) == std::string::npos) skip(Lack::wrapper, "the failure carries no log");
  expect_of_message(text.find(planted_log) != text.rfind(planted_log), failure, "2 logs for 2 devices", "1");
}

SWEEP(ErrorMapping, FailedBuildLeaksNothing, bad_builds(), rule("wrapper.balances-references")) {
  calls();
  attempt(point.make);

  expect_no_faults(attempt(point.make).calls.reference_faults());
}

SWEEP(ErrorMapping, FailingLogQueryDoesNotMaskTheFailure, bad_builds(), rule("wrapper.keeps-first-error")) {
  const auto plain = attempt(point.make).failed();

  const auto result = attempt_with({failing_query(CL_PROGRAM_BUILD_LOG, injected_status)}, point.make);

  EXPECT_THAT(result, FailsExactlyWith(plain.code));
}

SWEEP(ErrorMapping, OddLogDoesNotMaskTheFailure, odd_logs(), rules({"wrapper.error-arrives", "wrapper.odd-answers"}),
      each_form("build_program", {"default", "uncached"})) {
  const auto program = context().program(source("broken"));

  const auto result = TRY_WITH(answering_text(CL_PROGRAM_BUILD_LOG, point), program.build());

  EXPECT_THAT(result, FailsExactlyWith(CL_BUILD_PROGRAM_FAILURE));
}

SWEEP(ErrorMapping, OddLogDoesNotFailAGoodBuild, odd_logs(), rule("wrapper.odd-answers"),
      each_form("build_program", {"default", "uncached"})) {
  const auto program = context().program(source("value"));

  EXPECT_THAT(TRY_WITH(answering_text(CL_PROGRAM_BUILD_LOG, point), program.build({"-D VALUE=7"})), Succeeds());
}

CASE(ErrorMapping, RefusedOptionKeepsItsClassAndRaisesNoWarning, rule("wrapper.consistent-class"),
     each_form("build_program", {"default", "list", "uncached"})) {
  const auto own_queue = queue();
  const auto elsewhere = TRY_WITH(failing("clFinish", CL_INVALID_BUILD_OPTIONS), own_queue.finish()).failed();
  const auto program = context().program(source("value"));

  const auto result = TRY_WITH(failing("clBuildProgram", CL_INVALID_BUILD_OPTIONS), program.build({"-bogus-option"}));
  const auto of_bad_source = TRY(context().program(source("broken")).build()).failed();
  const auto of_its_code = TRY_WITH(failing("clFinish", CL_BUILD_PROGRAM_FAILURE), own_queue.finish()).failed();

  // A class of its own for every failure of a build is consistent too.
  if (of_bad_source.type == of_its_code.type && elsewhere.type != of_its_code.type) {
    expect_of_message(result.failed().type == elsewhere.type, result.failed(),
                      elsewhere.type + ", as for this code elsewhere", result.failed().type, {{"compares", "type"}});
  }
  expect_no_warning(result);
}

CASE(ErrorMapping, FailedLinkArrivesWithoutAnObject, rules({"wrapper.error-arrives", "link.errors"}), link_forms()) {
  EXPECT_THAT(TRY_WITH(failing("clLinkProgram", CL_LINK_PROGRAM_FAILURE), link_two()),
              FailsExactlyWith(CL_LINK_PROGRAM_FAILURE));
}

CASE(ErrorMapping, ObjectOfAFailedLinkIsReleased, rules({"wrapper.balances-references", "link.failed-object"}),
     link_forms()) {
  const auto result = TRY_WITH(link_failing_with_object(), link_two());

  EXPECT_THAT(result, FailsExactlyWith(CL_LINK_PROGRAM_FAILURE));
  expect_no_faults(result.calls.reference_faults());
}

CASE(ErrorMapping, FailedLinkCarriesTheLog, rule("wrapper.attaches-log"), link_forms()) {
  expect_log(
      attempt_with({link_failing_with_object(), answering_text(CL_PROGRAM_BUILD_LOG, planted_log)}, link_two).failed());
}

CASE(ErrorMapping, OptionOfTheWrongTypeIsNotMasked, rule("wrapper.error-arrives"), scenario("masked-build-error"),
     wrapper_only(), in_form("build_program", "wrong_type")) {
  const auto program = context().program(source("value"));

  const auto result = TRY(program.build({"-D VALUE=7"}));

  // Whether the wrapper or the driver objects to the number 42, the failure must be about that.
  if (result.calls.first_failure()) {
    EXPECT_THAT(result, FailsExactlyWith(result.calls.first_failure()));
  } else {
    const auto masked = testing::ContainsRegex("no attribute|no method|no field|[Nn]ull ?[Pp]ointer");
    expect_mention(result.failed(), "what is wrong with the option",
                   {"Type", "type", "Option", "option", "str", "int", "42"});
    expect_of_message(!testing::Value(result.failed().text(), masked), result.failed(), "a failure about the option",
                      "one about the wrapper's insides");
  }
}

}  // namespace clcompat
