// Builds, arguments and launches. Shapes and options are few, since a driver compiles anew for each.
#include <numeric>

#include "explore/world.hpp"

namespace clcompat::explore {
namespace {

void launch_range(World& world) {
  auto& dice = world.dice;
  const auto local = dice.among<Sizes>({{1}, {4}, {2, 1}, {1, 3}, {2, 1, 2}, {1, 2, 1}});
  const auto groups = dice.among<Sizes>({{1, 1, 1}, {3, 2, 1}});
  Range range{local, local};
  for (std::size_t axis = 0; axis < local.size(); ++axis) range.global[axis] *= groups[axis];
  if (dice.one_in(2)) range.offset = Sizes(local.size());
  for (std::size_t axis = 0; range.offset && axis < local.size(); ++axis) range.offset->at(axis) = dice.between(1, 9);
  Names unfit{"task"};
  if (range.offset) unfit.emplace_back("in_groups");  // No wrapper says in which unit its offset is.
  if (local.size() > 1) unfit.emplace_back("one_dimension");
  if (world.any_form("launch", unfit) == "default" && dice.one_in(4)) range.local.reset();
  const auto items = std::reduce(range.global.begin(), range.global.end(), std::size_t{1}, std::multiplies());
  const auto out = world.memory(sizeof(int) * 21 * items, 4);
  world.any_form("create_kernel");
  queue().launch(kernel("work_groups", "record_ids"), {out.buffer, static_cast<int>(items)}, range, world.command());
  world.look_at(out);
}

// Arguments are set one by one, in any order and again, on a kernel and on a second one of the same name.
void set_arguments(World& world) {
  auto& dice = world.dice;
  const auto [type, size] = dice.among<std::pair<std::string, std::size_t>>(
      {{"char", 1}, {"ushort", 2}, {"int", 4}, {"uint", 4}, {"long", 8}, {"ulong", 8}, {"int2", 8}});
  const auto out = world.memory(8, 8);
  std::vector kernels{kernel("arguments", "echo_" + type)};
  const bool clones = device().version() >= 210 && dice.one_in(2);
  kernels.push_back(clones ? kernels[0].clone() : kernel("arguments", "echo_" + type));
  auto value = dice.data(size);
  for (const auto& each : kernels) {
    each.set_arg(1, Arg(type.c_str(), value));
    each.set_arg(0, out.buffer);
  }
  for (auto rounds = dice.between(1, 3); rounds > 0; --rounds) {
    value.at(dice.below(size)) ^= 0x80;
    dice.among(kernels).set_arg(1, Arg(type.c_str(), value));
    queue().launch(dice.among(kernels), {}, {{1}});
    world.look_at(out);
  }
}

void set_wide_argument(World& world) {
  const auto way = world.dice.below(3);
  if (way == 0) kernel("arguments", "echo_float3").set_arg(1, Arg("float3", bytes_of(Floats{1, 2, 3, 0})));
  if (way == 1) kernel("arguments", "last_of_large").set_arg(1, Arg("bytes", world.dice.data(200)));
  if (way == 2) kernel("scratch", "through_scratch").set_arg(1, Arg::local(world.dice.between(1, 256)));
}

void pass_special_arguments(World& world) {
  const auto out = world.memory(4, 4);
  world.any_form("launch", {"in_groups"});
  if (world.dice.one_in(2)) {
    queue().launch(kernel("arguments", "is_null"), {out.buffer, Arg::null_buffer()}, {{1}, Sizes{1}});
  } else {
    const auto scratch = Arg::local(4 * world.dice.between(1, 64));
    queue().launch(kernel("scratch", "through_scratch"), {out.buffer, scratch}, {{1}, Sizes{1}});
  }
  world.look_at(out);
}

BuildOptions some_options(Dice& dice) {
  return dice.among<BuildOptions>({{},
                                   {"-D VALUE=7"},
                                   {"-DVALUE=8", "-cl-mad-enable"},
                                   {"-D", "OTHER=9", "-D", "VALUE=OTHER"},
                                   {"-DVALUE=__OPENCL_VERSION__", "-Werror"},
                                   {"-cl-fast-relaxed-math"}});
}

void build(World& world) {
  auto& dice = world.dice;
  const auto text = source(dice.among<std::string>({"value", "value", "macros"}));
  if (dice.one_in(3)) {
    world.any_form("create_built_program");
    report_of(context().built_program(text, some_options(dice)), 3);
    return;
  }
  world.any_form("create_program");
  const auto program = context().program(text);
  world.any_form("build_program", {"wrong_type"});
  for (auto builds = dice.between(1, 2); builds > 0; --builds) program.build(some_options(dice));
  report_of(program, 3);
}

void build_from_binary(World& /*world*/) {
  const auto program = context().program_from_binaries({device_handle()}, shared_program("value").binaries());
  program.build();
  report_of(program);
}

void compile_and_link(World& world) {
  const auto program = context().program(source("value"));
  world.any_form("compile_program");
  program.compile(some_options(world.dice));
  report_of(context().link({program}));
}

}  // namespace

Moves program_moves() {
  return {{launch_range, {opencl_1_1, groups_of(4)}},
          {set_arguments},
          {set_wide_argument, {opencl_1_1}},
          {pass_special_arguments},
          {build, {}, true},
          {build_from_binary, {}, true},
          {compile_and_link, {opencl_1_2}, true}};
}

}  // namespace clcompat::explore
