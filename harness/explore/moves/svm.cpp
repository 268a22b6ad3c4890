// Coarse-grained shared virtual memory.
#include "explore/world.hpp"

namespace clcompat::explore {
namespace {

Allocation allocation(World& world) {
  if (!world.allocations.empty() && !world.dice.one_in(4)) return world.dice.among(world.allocations);
  const auto size = world.dice.among<std::size_t>({16, 64, 272, 1024});
  const auto memory = context().svm_alloc(size, CL_MEM_READ_WRITE, world.dice.among<std::size_t>({0, 16, 128}));
  if (memory.is_null) skip(Lack::device, "the allocation failed");
  queue().svm_write(memory, 0, world.dice.data(size));
  return world.allocations.emplace_back(Allocation{memory, size});
}

// Acts on a stretch of an allocation, and then reads all of it.
Move on_span(std::size_t unit, void (*act)(World&, const Svm&, Span)) {
  const auto make = [=](World& world) {
    const auto chosen = allocation(world);
    act(world, chosen.svm, world.dice.span(chosen.size, unit));
    queue().svm_read(chosen.svm, 0, chosen.size);
  };
  return {make, {svm}};
}

void write_shared(World& world, const Svm& memory, Span span) {
  const auto data = world.dice.data(span.size);
  queue().svm_write(memory, span.offset, data, world.command());
}

void read_shared(World& world, const Svm& memory, Span span) {
  queue().svm_read(memory, span.offset, span.size, world.command());
}

void copy_shared(World& world, const Svm& target, Span span) {
  const auto source = allocation(world);
  if (source.svm.id() == target.id() || source.size < span.size) return;
  const auto offset = world.dice.between(0, source.size - span.size);
  queue().svm_copy(source.svm, target, {offset, span.offset, span.size}, world.command());
}

void fill_shared(World& world, const Svm& memory, Span span) {
  const auto pattern = world.dice.data(std::size_t{1} << world.dice.below(5));
  queue().svm_fill(memory, pattern, span.offset, span.size, world.command());
}

void map_shared(World& world, const Svm& memory, Span span) {
  const auto mapping = queue().svm_map(memory, CL_MAP_READ | CL_MAP_WRITE, span.offset, span.size, world.command());
  mapping.write(world.dice.data(span.size));
  queue().unmap(mapping, world.command());
}

void launch_on_shared(World& /*world*/, const Svm& memory, Span span) {
  queue().launch(kernel("basics", "add_to"), {Arg(memory, span.offset), 5}, {{1}});
}

}  // namespace

Moves svm_moves() {
  return {on_span(1, write_shared), on_span(1, read_shared), on_span(1, copy_shared),
          on_span(16, fill_shared), on_span(1, map_shared),  on_span(4, launch_on_shared)};
}

}  // namespace clcompat::explore
