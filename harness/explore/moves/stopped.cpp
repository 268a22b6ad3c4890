// Calls that the layer stops before the driver. Their values may then be of any size, and a build costs nothing.
#include "explore/twin.hpp"
#include "explore/world.hpp"
#include "opencl/statuses.hpp"

namespace clcompat::explore {
namespace {

// At or next to a number at which an integer or a usual limit ends.
std::size_t extreme(Dice& dice) {
  return (std::size_t{1} << dice.among<int>({2, 8, 13, 16, 17, 31, 32, 33})) + dice.among<int>({-1, 0, 0, 4});
}

void stop(const std::string& call, const Action& action, int status = CL_OUT_OF_HOST_MEMORY) {
  in_both(failing(call, status), action);
  // What a failure does to references is judged by the recorded moves, which know what is usual.
  twin.compares = false;
}

void transfer_far(World& world) {
  auto& dice = world.dice;
  const auto memory = world.memory();
  const auto other = world.memory(1, 1, memory.family);
  const Copy copy{extreme(dice), extreme(dice), extreme(dice)};
  const auto data = dice.data(dice.among<std::size_t>({1, 4096, 65537}));
  const auto own_queue = queue();
  const auto way = dice.below(3);
  if (way == 0) stop("clEnqueueReadBuffer", [&] { own_queue.read(memory.buffer, {copy.source_offset, data.size()}); });
  if (way == 1) stop("clEnqueueWriteBuffer", [&] { own_queue.write(memory.buffer, data, {copy.source_offset}); });
  if (way == 2) stop("clEnqueueCopyBuffer", [&] { own_queue.copy(memory.buffer, other.buffer, copy); });
}

void make_large(World& world) {
  const auto parent = world.new_memory(1024).buffer;
  const auto origin = world.dice.one_in(2) ? 0 : extreme(world.dice);
  const auto size = extreme(world.dice);
  if (world.dice.one_in(3)) {
    with_form("create_buffer", "default", [&] { stop("clCreateBuffer", [&] { context().empty_buffer(size); }); });
  } else {
    stop("clCreateSubBuffer", [&] { std::ignore = parent.sub_buffer(origin, size); });
  }
}

void launch_large(World& world) {
  auto& dice = world.dice;
  Range range{{extreme(dice)}};
  if (dice.one_in(2)) range.local = Sizes{dice.one_in(2) ? extreme(dice) : dice.between(1, 8)};
  if (dice.one_in(2)) range.offset = Sizes{extreme(dice)};
  const auto out = world.memory(4, 4).buffer;
  const auto touch = kernel("basics", "touch");
  const auto own_queue = queue();
  world.any_form("launch", {"task", "in_groups"});
  stop("clEnqueueNDRangeKernel", [&] { own_queue.launch(touch, {out}, range); });
}

BuildOptions any_options(Dice& dice) {
  const BuildOptions standard{
      "-w", "-Werror", "-cl-std=CL1.1", "-cl-opt-disable", "-cl-mad-enable", "-cl-kernel-arg-info"};
  BuildOptions options(dice.one_in(8) ? 200 : dice.below(4));
  for (auto& option : options) {
    const auto value = dice.among<std::string>({"1", "{1,2}", "(2*3)", "%s", "a=b"});
    option = dice.one_in(2) ? dice.among(standard) : fmt::format("-D M{}={}", dice.below(99), value);
  }
  return options;
}

// No cache has it, since it is never built.
std::string unbuilt_source(Dice& dice) {
  return dice.among<std::string>({"// Never built.\n", "// 100% {\u00FCnbuilt} \u6771.\n"}) + source("value");
}

void build_with_any_options(World& world) {
  const auto program = context().program(unbuilt_source(world.dice));
  const auto options = any_options(world.dice);
  const auto devices = world.dice.one_in(2) ? std::vector{device_handle()} : std::vector<Object>{};
  const auto status = world.dice.among<int>({CL_OUT_OF_HOST_MEMORY, CL_BUILD_PROGRAM_FAILURE});
  world.any_form("build_program", {"wrong_type"});
  stop(
      "clBuildProgram", [&] { program.build(options, devices); }, status);
}

void compile_with_headers(World& world) {
  const auto program = context().program(unbuilt_source(world.dice));
  std::vector<Header> headers;
  for (auto count = world.dice.below(4); count > 0; --count)
    headers.push_back({fmt::format("header{}.h", count), context().program("// A header.\n")});
  const auto options = any_options(world.dice);
  world.any_form("compile_program");
  stop("clCompileProgram", [&] { program.compile(options, headers); });
}

void link_several(World& world) {
  std::vector programs{shared_compiled("caller"), shared_compiled("callee"), shared_compiled("basics")};
  programs.resize(world.dice.between(1, programs.size()));
  const auto options = world.dice.among<BuildOptions>({{}, {"-create-library"}, {"-cl-no-signed-zeros"}});
  stop("clLinkProgram", [&] { context().link(programs, options); });
}

void pass_any_status(World& world) {
  const auto event = context().user_event();
  const auto stage = world.dice.among<int>({CL_SUBMITTED, CL_RUNNING, CL_COMPLETE});
  const auto own_status = -static_cast<int>(world.dice.between(1, 1000));
  const auto way = world.dice.below(3);
  if (way == 0) stop("clSetUserEventStatus", [&] { event.set_status(own_status); });
  event.set_status(CL_COMPLETE);
  if (way == 1) stop("clSetEventCallback", [&] { event.on_status(stage, 1); });
  if (way == 2)
    stop(
        "clWaitForEvents", [&] { event.wait(); }, CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
}

void fail_with_any_code(World& world) {
  constexpr int vendors_own = -9999;
  const auto code = failure_statuses[world.dice.below(std::size(failure_statuses))].code;
  const auto own_queue = queue();
  stop(
      "clFinish", [&] { own_queue.finish(); }, world.dice.one_in(8) ? vendors_own : code);
}

}  // namespace

Moves stopped_moves() {
  Moves moves{{transfer_far},
              {make_large, {opencl_1_1}},
              {launch_large, {opencl_1_1}},
              {build_with_any_options},
              {compile_with_headers, {opencl_1_2}},
              {link_several, {opencl_1_2}},
              {pass_any_status, {opencl_1_1}},
              {fail_with_any_code}};
  for (auto& move : moves) move.injects = true;
  return moves;
}

}  // namespace clcompat::explore
