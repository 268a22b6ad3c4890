// Transfers, maps and sub-buffers, at and near the ends of their buffers.
#include "explore/world.hpp"

namespace clcompat::explore {
namespace {

// Every other form of a transfer counts in 32-bit integers, or in vectors of four.
std::size_t unit_of(const std::string& form) { return form == "range" ? 4 : form == "typed" ? 16 : 1; }

void write(World& world) {
  const auto form = world.any_form("write_buffer");
  const auto memory = world.memory(1, unit_of(form));
  const auto span = world.dice.span(memory.buffer.size, unit_of(form));
  const auto data = world.dice.data(span.size);
  const bool blocking = form == "range" || (form == "default" && world.dice.one_in(2));
  auto command = world.command();
  if (!blocking) command.event = &world.asked_for;
  queue().write(memory.buffer, data, {.offset = span.offset, .blocking = blocking}, command);
  world.look_at(memory);
}

void read(World& world) {
  const auto unit = unit_of(world.any_form("read_buffer"));
  const auto memory = world.memory(1, unit);
  const auto span = world.dice.span(memory.buffer.size, unit);
  queue().read(memory.buffer, {span.offset, span.size}, world.command());
}

void read_later(World& world) {
  const auto memory = world.memory();
  auto command = world.command();
  command.event = &world.asked_for;
  const auto pending = queue().start_read(memory.buffer, command);
  world.asked_for.wait();
  std::ignore = pending.data();
}

void copy(World& world) {
  const auto form = world.any_form("copy_buffer");
  const auto source = world.memory();
  const auto target = form == "whole" ? world.new_memory(source.buffer.size) : world.memory(1, 1, source.family);
  Copy copy{.size = std::min(source.buffer.size, target.buffer.size)};
  if (form == "default") {
    copy.size = world.dice.between(1, copy.size);
    copy.source_offset = world.dice.between(0, source.buffer.size - copy.size);
    copy.target_offset = world.dice.between(0, target.buffer.size - copy.size);
  }
  queue().copy(source.buffer, target.buffer, copy, world.command());
  world.look_at(target);
}

void fill(World& world) {
  const bool in_integers = world.any_form("fill_buffer") == "range";
  const auto pattern = world.dice.data(in_integers ? 4 : std::size_t{1} << world.dice.below(8));
  const auto memory = world.memory(1, pattern.size());
  const auto span = world.dice.span(memory.buffer.size, pattern.size());
  queue().fill(memory.buffer, pattern, {span.offset, span.size}, world.command());
  world.look_at(memory);
}

void map(World& world) {
  const auto unit = unit_of(world.any_form("map_buffer"));
  const auto memory = world.memory(1, unit);
  const auto span = world.dice.span(memory.buffer.size, unit);
  const auto flags = world.dice.among<Flags>({CL_MAP_READ, CL_MAP_WRITE, CL_MAP_READ | CL_MAP_WRITE});
  const bool counts = world.dice.one_in(4);
  if (counts) memory.buffer.info(CL_MEM_MAP_COUNT);
  const auto mapping = queue().map(memory.buffer, flags, {span.offset, span.size}, world.command());
  if (counts) memory.buffer.info(CL_MEM_MAP_COUNT);
  if (flags != CL_MAP_READ) mapping.write(world.dice.data(span.size));
  queue().unmap(mapping, world.command());
  world.look_at(memory);
}

struct Side {
  RectSide place;
  std::size_t size;  // of the memory that holds it
};

Side side_for(Dice& dice, const Triple& region) {
  const Triple origin{dice.below(4), dice.below(3), dice.below(2)};
  const auto row = origin[0] + region[0] + dice.below(3);
  const auto slice = row * (origin[1] + region[1] + dice.below(2));
  if (dice.one_in(4)) return {{}, region[0] * region[1] * region[2]};
  return {{origin, {row, slice}}, slice * (origin[2] + region[2])};
}

void rectangle(World& world) {
  auto& dice = world.dice;
  const Triple region{dice.between(1, 9), dice.between(1, 4), dice.between(1, 3)};
  const auto first = side_for(dice, region);
  const auto second = side_for(dice, region);
  const Rect rect{first.place, second.place, region};
  auto memory = world.memory(first.size);
  const auto host = dice.data(second.size);
  const auto way = dice.below(3);
  if (way == 0) queue().write_rect(memory.buffer, host, rect, world.command());
  if (way == 1) queue().read_rect(memory.buffer, host, rect, world.command());
  if (way == 2) {
    const auto source = std::exchange(memory, world.memory(second.size, 1, memory.family));
    queue().copy_rect(source.buffer, memory.buffer, rect, world.command());
  }
  world.look_at(memory);
}

void cut(World& world) {
  const auto form = world.any_form("create_sub_buffer");
  const auto step = device().base_alignment_bytes();
  const auto parent = world.memory(2 * step, 4);
  if (parent.is_part) return;
  const auto origin = world.dice.span(parent.buffer.size, step).offset;
  const auto unit = form == "typed" ? 4 : 1;
  const auto size = unit * world.dice.between(1, (parent.buffer.size - origin) / unit);
  const auto flags = form == "default" && world.dice.one_in(2) ? std::optional<Flags>(CL_MEM_READ_WRITE) : std::nullopt;
  world.memories.push_back({parent.buffer.sub_buffer(origin, size, flags), parent.family, true});
  world.look_at(world.memories.back());
}

// Other moves could not read or write these.
void cut_with_less_access(World& world) {
  const auto access = world.dice.among<Flags>({CL_MEM_READ_ONLY, CL_MEM_WRITE_ONLY});
  const auto host_access = world.dice.among<Flags>({CL_MEM_HOST_READ_ONLY, CL_MEM_HOST_NO_ACCESS});
  const auto flags = world.dice.one_in(2) ? std::optional(access | host_access) : std::nullopt;
  std::ignore = context().empty_buffer(64, access).sub_buffer(0, world.dice.between(1, 64), flags);
}

void migrate(World& world) {
  const auto first = world.memory();
  std::vector<Buffer> buffers{first.buffer};
  if (world.dice.one_in(2)) buffers.push_back(world.memory(1, 1, first.family).buffer);
  const auto flags = world.dice.among<Flags>({0, CL_MIGRATE_MEM_OBJECT_HOST});
  queue().migrate(buffers, flags, world.command());
  world.look_at(first);
}

}  // namespace

Moves buffer_moves() {
  return {{write},
          {read},
          {read_later},
          {copy},
          {map},
          {fill, {opencl_1_2}},
          {rectangle, {opencl_1_1}},
          {cut, {opencl_1_1}},
          {cut_with_less_access, {opencl_1_2}},
          {migrate, {opencl_1_2}}};
}

}  // namespace clcompat::explore
