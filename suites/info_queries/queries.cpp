// Every query through the wrapper, against the bytes that the driver gave it.
#include "opencl/queries.hpp"

#include <algorithm>

#include "api/case.hpp"
#include "opencl/statuses.hpp"

namespace clcompat {
namespace {

Event finished_event(const Queue& on) {
  Event event;
  on.write(context().empty_buffer(64), noise(64), {}, {.event = &event});
  on.finish();
  return event;
}

struct Subject {
  std::function<Object()> make;
  Traits traits{};
};

const Subject& subject_of(std::string_view function) {
  const auto a_kernel = [] { return kernel("basics", "add_to"); };
  const auto a_program = [] { return shared_program("basics"); };
  static const std::map<std::string_view, Subject> subjects{
      {"clGetPlatformInfo", {platform_handle}},
      // A handle of its own, so that what a wrapper remembers from earlier cases plays no part.
      {"clGetDeviceInfo", {open_device}},
      {"clGetContextInfo", {context}},
      {"clGetCommandQueueInfo", {[] { return context().queue(CL_QUEUE_PROFILING_ENABLE); }}},
      {"clGetMemObjectInfo", {[] { return context().buffer(noise(256), CL_MEM_READ_ONLY | CL_MEM_USE_HOST_PTR); }}},
      {"clGetImageInfo",
       {[] {
          return context().image({{8, 4}});
        },
        needs(images)}},
      {"clGetSamplerInfo",
       {[] { return context().sampler(true, CL_ADDRESS_REPEAT, CL_FILTER_LINEAR); }, needs(images)}},
      {"clGetProgramInfo", {a_program}},
      {"clGetProgramBuildInfo", {a_program}},
      {"clGetKernelInfo", {a_kernel}},
      {"clGetKernelWorkGroupInfo", {a_kernel}},
      {"clGetKernelArgInfo", {[] { return shared_program("basics", {"-cl-kernel-arg-info"}).kernel("add_to"); }}},
      // On the case's own queue, since a driver may refuse to retain one that was already released.
      {"clGetEventInfo", {[] { return finished_event(queue()); }}},
      {"clGetEventProfilingInfo", {[] { return finished_event(context().queue(CL_QUEUE_PROFILING_ENABLE)); }}},
      {"clGetPipeInfo", {[] { return context().pipe(4, 8); }, needs(pipes)}}};
  return subjects.at(function);
}

Points<Query> queries_where(const std::function<bool(const Query&)>& keep) {
  Points<Query> points;
  for (const auto& query : all_queries()) {
    if (keep(query))
      points.push_back(
          {std::string(query.name), query, combine({subject_of(query.function).traits, needs(opencl(query.since))})});
  }
  return points;
}

Json ask(const Object& subject, const Query& query) {
  const auto value = subject.info(query.code, query.function == "clGetKernelArgInfo" ? std::optional(0) : std::nullopt);
  return value.is_boolean() ? Json(value == true ? 1 : 0) : value;
}

std::string text_in(const Bytes& raw) { return {raw.begin(), std::ranges::find(raw, 0)}; }

bool is_narrow(const Query& query) { return query.type == "uint" || query.type == "int" || query.type == "bool"; }

// The driver's bytes as the protocol spells a value of this type.
Json decoded(const Query& query, const Bytes& raw) {
  if (query.type == "string") return text_in(raw);
  if (query.type == "int") return values_of<std::int32_t>(raw).at(0);
  if (query.type == "image_format") return values_of<std::uint32_t>(raw);
  if (query.type == "name_versions") {
    auto list = Json::array();
    for (const auto& entry : values_of<cl_name_version>(raw)) list.push_back({entry.name, entry.version});
    return list;
  }
  if (query.type.ends_with('s')) return values_of<std::uint64_t>(raw);
  return is_narrow(query) ? values_of<std::uint32_t>(raw).at(0) : values_of<std::uint64_t>(raw).at(0);
}

// The answers themselves differ between devices, so only the detail holds them.
void expect_answer(bool holds, const Query& query, const std::string& got, const std::string& detail = "") {
  expect_that(holds, {Symptom::Kind::wrong_value, "the driver's answer", got, std::string(query.name)}, detail);
}

std::string difference(const Json& got, const Json& answer) {
  if (got.is_array() != answer.is_array()) return got == Json::array({answer}) ? "a list of it" : "another type";
  if (!got.is_array() || got.size() == answer.size()) return "another value";
  return got.size() < answer.size() ? "a shorter list" : "a longer list";
}

// Whether the wrapper passed off the answer to another query as this one's.
void expect_no_other_query(const Calls& seen, const Query& query, const Json& value) {
  for (const auto& call : seen.named(std::string(query.function))) {
    const auto* other = find_query(call.args["param_name"]);
    if (other == nullptr || other->type != query.type || !call.answer) continue;
    expect_answer(value != decoded(*other, from_hex(*call.answer)), query,
                  fmt::format("the answer to {}", other->name));
  }
}

// A wrapper may drop the 0 that ends a list of properties, and the blanks that pad a text.
Json without_padding(Json value, const Query& query) {
  if (query.type == "ulongs" && value.is_array()) {
    while (!value.empty() && value.back() == 0) value.erase(value.size() - 1);
  }
  if (!value.is_string()) return value;
  const std::string text = value;
  const auto first = text.find_first_not_of(" \n");
  return first == std::string::npos ? "" : text.substr(first, text.find_last_not_of(" \n") + 1 - first);
}

std::optional<Call> last_asked(const Calls& seen, const Query& query) {
  std::optional<Call> last;
  for (const auto& call : seen.named(std::string(query.function))) {
    if (call.args["param_name"] == query.code) last = call;
  }
  return last;
}

// A driver that writes too little leaves the rest of the caller's variable as it was. That is no fault of a wrapper,
// and one that goes on to retain half a handle would crash.
bool answer_is_too_short(const Object& subject, const Query& query) {
  if (query.type == "string" || query.type.ends_with('s')) return false;
  std::optional<Call> asked;
  with_form("get_info", "default", [&] { asked = last_asked(TRY(ask(subject, query)).calls, query); });
  const auto needed = is_narrow(query) ? sizeof(std::uint32_t) : sizeof(std::uint64_t);
  return asked && asked->answer && from_hex(*asked->answer).size() < needed;
}

struct OddText {
  Query query;
  std::string text;
};

Points<OddText> odd_texts() {
  const std::vector<std::pair<std::string, std::string>> texts{{"empty", ""},
                                                               {"long", std::string(70'000, 'x')},
                                                               {"utf8", "Gr\u00FC\u00DFe \u6771\u4EAC"},
                                                               {"markup", "<b>&\"%s\\{0}'"},
                                                               {"latin1", "Soci\xE9t\xE9 (R)\xAE 1"}};
  Points<OddText> points;
  for (const auto& [label, query, traits] : queries_where(is_free_text)) {
    for (const auto& [name, text] : texts) points.push_back({fmt::format("{}/{}", label, name), {query, text}, traits});
  }
  return points;
}

Json ask_with_answer(const Query& query, const Injection& answer) {
  const auto subject = subject_of(query.function).make();
  Json value;
  const auto result = TRY_WITH(answer, value = ask(subject, query));
  if (result.failure) throw Failure(*result.failure);
  if (!was_injected(result)) skip(Lack::wrapper, "the wrapper answers from its memory");
  return value;
}

Traits query_forms() { return each_form("get_info", {"default", "named"}); }

}  // namespace

SWEEP(InfoQueries, AnswerIsTheDrivers, queries_where([](const Query&) { return true; }),
      rules({"wrapper.unchanged", "gen.info-size"}), query_forms()) {
  calls();
  if (answer_is_too_short(subject_of(point.function).make(), point)) {
    return fail_with({Symptom::Kind::wrong_value, "an answer of the size of its type", "fewer bytes"});
  }
  const auto subject = subject_of(point.function).make();
  Json value;

  const auto result = TRY(value = ask(subject, point));

  const auto asked = last_asked(result.calls, point);
  if (!asked && result.failure) throw Failure(*result.failure);
  if (!asked) expect_no_other_query(result.calls, point, value);
  if (!asked) skip(Lack::wrapper, "the wrapper answers from its memory");
  // These two apply only to on-device queues and built-in kernels.
  const bool may_fail = point.code == CL_QUEUE_SIZE || point.code == CL_KERNEL_GLOBAL_WORK_SIZE;
  if (may_fail && asked->status != CL_SUCCESS && result.failure && result.failure->code == asked->status) return;
  if (result.failure) throw Failure(*result.failure);
  if (asked->status != CL_SUCCESS) return fail_with(result.symptom(status_name(asked->status)));
  const auto got = without_padding(value, point);
  const auto answer = without_padding(decoded(point, from_hex(asked->answer.value_or(""))), point);
  expect_answer(got == answer, point, difference(got, answer),
                fmt::format("It gave {} for {}", got.dump(), answer.dump()));
}

SWEEP(InfoQueries, AmountAbove32BitsArrivesWhole, queries_where(is_wide_amount),
      rules({"wrapper.unchanged", "wrapper.odd-answers"}), query_forms()) {
  constexpr std::uint64_t amount = 0x0123456789ABCDEF;

  EXPECT_EQ(ask_with_answer(point, answering(point.code, bytes_of_value(amount))), amount);
}

SWEEP(InfoQueries, OddTextArrives, odd_texts(), rule("wrapper.odd-answers"), query_forms()) {
  const std::string got = ask_with_answer(point.query, answering_text(point.query.code, point.text));

  // Bytes that are not UTF-8 may be replaced or dropped. The rest of the text must survive them.
  if (point.text.starts_with("Soci")) {
    EXPECT_THAT(got,
                Meaning("the text around the odd bytes", AllOf(testing::StartsWith("Soci"), testing::EndsWith(" 1"))));
  } else {
    EXPECT_EQ(got, point.text);
  }
}

SWEEP(InfoQueries, BuildStatusKeepsItsValue,
      (Points<int>{{"none", CL_BUILD_NONE}, {"error", CL_BUILD_ERROR}, {"in_progress", CL_BUILD_IN_PROGRESS}}),
      rules({"wrapper.unchanged", "build.status"}), query_forms()) {
  EXPECT_EQ(
      ask_with_answer(*find_query(CL_PROGRAM_BUILD_STATUS), answering(CL_PROGRAM_BUILD_STATUS, bytes_of_value(point))),
      point);
}

CASE(InfoQueries, CountAbove31BitsStaysPositive, rule("wrapper.odd-answers"), query_forms()) {
  constexpr std::uint32_t vendor = 0xFEDCBA98;

  EXPECT_EQ(ask_with_answer(*find_query(CL_DEVICE_VENDOR_ID), answering(CL_DEVICE_VENDOR_ID, bytes_of_value(vendor))),
            vendor);
}

CASE(InfoQueries, FourItemSizesArriveAsFour, rule("wrapper.odd-answers"), query_forms()) {
  const Sizes sizes{512, 256, 64, 2};
  const auto handle = open_device();
  Json got;

  const auto result = attempt_with({answering(CL_DEVICE_MAX_WORK_ITEM_SIZES, bytes_of(sizes)),
                                    answering(CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS, bytes_of_value(4))},
                                   [&] { got = handle.info(CL_DEVICE_MAX_WORK_ITEM_SIZES); });

  EXPECT_THAT(result, Succeeds());
  EXPECT_EQ(got, Json(sizes));
}

CASE(InfoQueries, MapCountIsAskedEachTime, rule("wrapper.no-stale-state"), query_forms()) {
  const auto buffer = context().buffer(noise(64));

  for (const std::uint32_t count : {1U, 2U}) {
    std::uint64_t got = 0;
    const auto result =
        TRY_WITH(answering(CL_MEM_MAP_COUNT, bytes_of_value(count)), got = buffer.number(CL_MEM_MAP_COUNT));

    EXPECT_THAT(result, Succeeds());
    EXPECT_EQ(got, count);
  }
}

}  // namespace clcompat
