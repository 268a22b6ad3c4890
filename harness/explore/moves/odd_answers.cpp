// Queries that the layer answers as some other driver might. Each subject is new, since a wrapper may remember.
#include "explore/twin.hpp"
#include "explore/world.hpp"
#include "opencl/queries.hpp"

namespace clcompat::explore {
namespace {

Object new_subject(std::string_view function) {
  if (function == "clGetPlatformInfo") return open_platform();
  if (function == "clGetDeviceInfo") return open_device();
  if (function == "clGetProgramBuildInfo") return context().program(source("value"));
  if (function == "clGetKernelWorkGroupInfo") return kernel("basics", "touch");
  if (function == "clGetMemObjectInfo") return context().empty_buffer(4);
  Event event;
  queue().marker({.event = &event});
  event.wait();
  return event;
}

const Query& any_query(Dice& dice, bool (*is_wanted)(const Query&)) {
  const Names functions{"clGetPlatformInfo",        "clGetDeviceInfo",    "clGetProgramBuildInfo",
                        "clGetKernelWorkGroupInfo", "clGetMemObjectInfo", "clGetEventProfilingInfo"};
  std::vector<const Query*> queries;
  for (const auto& query : all_queries()) {
    if (is_wanted(query) && query.since <= device().version() && std::ranges::count(functions, query.function) > 0)
      queries.push_back(&query);
  }
  return *dice.among(queries);
}

void ask_oddly(World& world, const Query& query, const Injection& answer) {
  const auto subject = new_subject(query.function);
  world.any_form("get_info");
  in_both(answer, [&] { subject.info(query.code); });
}

void ask_for_an_amount(World& world) {
  const auto& query = any_query(world.dice, is_wide_amount);
  ask_oddly(world, query, answering(query.code, bytes_of_value(std::uint64_t{world.dice.below(1ULL << 62)})));
}

void ask_for_a_text(World& world) {
  const auto& query = any_query(world.dice, is_free_text);
  const std::string latin1 = "caf\xE9 1";
  const auto text = world.dice.among<std::string>({"", "<%s {0}>", "\u00FC \u6771", std::string(5000, 'x'), latin1});
  // Bytes that are not UTF-8 may be replaced or dropped.
  twin.compares_data = text != latin1;
  ask_oddly(world, query, answering_text(query.code, text));
}

void ask_for_a_build_status(World& world) {
  const auto status = world.dice.among<int>({CL_BUILD_NONE, CL_BUILD_ERROR, CL_BUILD_IN_PROGRESS});
  ask_oddly(world, *find_query(CL_PROGRAM_BUILD_STATUS), answering(CL_PROGRAM_BUILD_STATUS, bytes_of_value(status)));
}

}  // namespace

Moves odd_answer_moves() {
  Moves moves{{ask_for_an_amount}, {ask_for_an_amount}, {ask_for_a_text}, {ask_for_a_build_status}};
  for (auto& move : moves) move.injects = true;
  return moves;
}

}  // namespace clcompat::explore
