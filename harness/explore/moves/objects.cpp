// What any object goes through: queries, second handles and early releases. Also queues and events.
#include <set>

#include "api/trial.hpp"
#include "explore/world.hpp"
#include "opencl/queries.hpp"

namespace clcompat::explore {
namespace {

void ask_about(World& world, const Object& subject, std::string_view function) {
  // Answers that a wrapper may rightly change, or that need a state of their own.
  static const std::set<cl_uint> left_out{CL_QUEUE_SIZE,         CL_KERNEL_GLOBAL_WORK_SIZE, CL_PROGRAM_IL,
                                          CL_CONTEXT_PROPERTIES, CL_PROGRAM_BINARY_SIZES,    CL_PROGRAM_BUILD_OPTIONS,
                                          CL_PROGRAM_BUILD_LOG,  CL_QUEUE_PROPERTIES_ARRAY,  CL_SAMPLER_PROPERTIES};
  std::vector<cl_uint> codes;
  for (const auto& query : all_queries()) {
    const bool exists = query.function == function && query.since <= device().version();
    if (exists && !query.type.starts_with("handle") && query.type != "pointer" && !left_out.contains(query.code))
      codes.push_back(query.code);
  }
  for (auto count = function == "clGetDeviceInfo" ? 8 : 2; count > 0; --count) {
    world.any_form("get_info");
    const auto code = world.dice.among(codes);
    try {
      TRY(subject.info(code));
    } catch (const Skipped&) {  // The wrapper has no accessor for this one.
      continue;
    }
  }
}

void ask(World& world) {
  const auto subject = world.dice.below(9);
  if (subject == 0) ask_about(world, platform_handle(), "clGetPlatformInfo");
  if (subject == 1) ask_about(world, context(), "clGetContextInfo");
  if (subject == 2) ask_about(world, queue(), "clGetCommandQueueInfo");
  if (subject == 3) ask_about(world, world.memory().buffer, "clGetMemObjectInfo");
  if (subject == 4) ask_about(world, kernel("basics", "add_to"), "clGetKernelInfo");
  if (subject == 5) ask_about(world, kernel("basics", "add_to"), "clGetKernelWorkGroupInfo");
  if (subject == 6) ask_about(world, shared_program("basics"), "clGetProgramInfo");
  if (subject == 7) ask_about(world, shared_program("basics"), "clGetProgramBuildInfo");
  if (subject == 8 && device().version() >= 120) {
    const auto add_to = shared_program("basics", {"-cl-kernel-arg-info"}).kernel("add_to");
    add_to.info(CL_KERNEL_ARG_NAME, static_cast<int>(world.dice.below(2)));
  }
}

void ask_device(World& world) {
  ask_about(world, device_handle(), "clGetDeviceInfo");
  list_devices(world.dice.among<cl_device_type>({CL_DEVICE_TYPE_ALL, device().number(CL_DEVICE_TYPE) & ~1U}));
}

void ask_image(World& world) {
  if (!world.pictures.empty()) ask_about(world, world.dice.among(world.pictures).image, "clGetImageInfo");
  const auto filter = world.dice.among<cl_filter_mode>({CL_FILTER_NEAREST, CL_FILTER_LINEAR});
  const auto addressing = world.dice.among<cl_addressing_mode>({CL_ADDRESS_CLAMP, CL_ADDRESS_REPEAT});
  const auto sampler = context().sampler(true, addressing, filter);
  ask_about(world, sampler, "clGetSamplerInfo");
}

// The buffer lives on through a second handle alone.
void change_handle(World& world) {
  world.memory();
  auto& memory = world.memories.at(world.dice.below(world.memories.size()));
  const auto form = world.any_form("duplicate", {"assign"});
  const auto second = memory.buffer.duplicate();
  if (form != "move") std::ignore = second.same_as(memory.buffer);
  memory.buffer = {second, memory.buffer.size};
  world.any_form("same_object");
  std::ignore = context().same_as(queue().related(CL_QUEUE_CONTEXT));
  world.look_at(memory);
}

void release_early(World& world) {
  const auto drop_one = [&](auto& objects) {
    if (!objects.empty())
      objects.erase(objects.begin() + static_cast<std::ptrdiff_t>(world.dice.below(objects.size())));
  };
  queue().finish();
  drop_one(world.memories);
  drop_one(world.events);
  drop_one(world.allocations);
}

void change_queue(World& world) {
  queue().finish();
  world.any_form("create_queue");
  if (out_of_order_queues.met_by(device()) && world.dice.one_in(4))
    context().queue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE).info(CL_QUEUE_PROPERTIES);
  const auto made = context().queue(world.dice.among<Flags>({0, CL_QUEUE_PROFILING_ENABLE}));
  trial().queue = world.dice.one_in(2) ? Queue{made.duplicate()} : made;
  trial().forms.clear();
  queue().info(CL_QUEUE_PROPERTIES);
  queue().flush();
}

void keep_event(World& world) {
  Event event;
  if (device().version() >= 110 && world.dice.one_in(3)) {
    event = context().user_event();
    event.set_status(CL_COMPLETE);
  } else {
    auto command = device().version() >= 120 ? world.command() : Command{};
    command.event = &event;
    queue().marker(command);
  }
  world.events.push_back(event);
  world.any_form("wait");
  wait_for(world.events);
  ask_about(world, event, "clGetEventInfo");
}

void barrier(World& world) {
  Event event;
  auto command = world.command();
  command.event = &event;
  queue().barrier(command);
  event.info(CL_EVENT_COMMAND_TYPE);
}

}  // namespace

Moves object_moves() {
  return {{ask},          {ask_device}, {ask_image, {images}}, {change_handle},        {release_early},
          {change_queue}, {keep_event}, {keep_event},          {barrier, {opencl_1_2}}};
}

}  // namespace clcompat::explore
