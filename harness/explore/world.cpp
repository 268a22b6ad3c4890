#include "explore/world.hpp"

#include <algorithm>

#include "api/scene.hpp"
#include "api/trial.hpp"
#include "explore/twin.hpp"

namespace clcompat::explore {
namespace {

// A wrapper may keep the programs and kernels that it builds, and with them their context, and drop earlier ones.
bool may_be_cached(const Symptom& fault) {
  const std::string call = fault.facts["call"];
  if (fault.kind == Symptom::Kind::over_release) return call.starts_with("clRelease");
  return fault.kind == Symptom::Kind::leak &&
         (call.starts_with("clCreateProgram") || call.starts_with("clCreateKernel") || call.ends_with("Context"));
}

}  // namespace

std::string World::any_form(const std::string& operation, const Names& but) {
  Names forms{"default"};
  const auto recorded = operation_record()["operations"][operation].value("forms", Json::object());
  for (const auto& [form, words] : recorded.items()) {
    if (std::ranges::count(but, form) == 0 && trial().session()->offers(operation, form)) forms.push_back(form);
  }
  return trial().forms[operation] = dice.among(forms);
}

Memory World::memory(std::size_t least, std::size_t unit, int other_than_family) {
  std::vector<Memory> fitting;
  std::ranges::copy_if(memories, std::back_inserter(fitting), [&](const Memory& each) {
    return each.buffer.size >= least && each.buffer.size % unit == 0 && each.family != other_than_family;
  });
  if (!fitting.empty() && !dice.one_in(8)) return dice.among(fitting);
  const auto size = dice.one_in(40) ? 65537 : dice.among<std::size_t>({1, 3, 4, 17, 64, 255, 256, 1000, 1025});
  return new_memory((std::max(size, least) + unit - 1) / unit * unit);
}

Memory World::new_memory(std::size_t size) {
  Names unfit{"with_properties"};
  if (size % 4 != 0) unfit.insert(unfit.end(), {"typed", "from_host"});
  const bool plain = any_form("create_buffer", unfit) == "default";
  const auto host = dice.among<Flags>({0, 0, CL_MEM_USE_HOST_PTR, CL_MEM_ALLOC_HOST_PTR});
  const auto buffer = context().buffer(dice.data(size), CL_MEM_READ_WRITE | (plain ? host : 0));
  if (plain && host == CL_MEM_USE_HOST_PTR) host_owners_.push_back(buffer);
  return memories.emplace_back(Memory{buffer, ++families_});
}

Command World::command() {
  Command command;
  // Few sequences would otherwise have a list of several.
  if (events.empty() && dice.one_in(4)) {
    events.resize(3);
    with_form("marker", "default", [&] {
      for (auto& event : events) queue().marker({.event = &event});
    });
  }
  if (!events.empty() && dice.one_in(2)) {
    command.wait.emplace();
    std::ranges::copy_if(events, std::back_inserter(*command.wait), [&](auto&) { return !dice.one_in(3); });
  }
  if (dice.one_in(2)) command.event = &asked_for;
  return command;
}

void World::look_at(const Memory& memory) {
  with_form("read_buffer", "default", [&] { queue().read(memory.buffer); });
}

void World::settle(bool judges_references) {
  twin.compares = false;
  release_all();
  const auto& calls = trial().calls;
  const auto first = calls.begin() + static_cast<std::ptrdiff_t>(std::exchange(settled_calls_, calls.size()));
  auto faults = Calls({first, calls.end()}).reference_faults();
  std::erase_if(faults, may_be_cached);
  // The making of a shared object is not among the calls, and it may have got the address of a released one.
  const auto shared = trial().session()->shared.size();
  if (std::exchange(shared_objects_, shared) != shared) {
    std::erase_if(faults, [](const Symptom& fault) { return fault.kind == Symptom::Kind::use_after_release; });
  }
  // An odd answer in between has no bearing on them.
  for (auto& fault : faults) fault.where.when.clear();
  if (judges_references) expect_no_faults(faults);
  twin.compares = true;
}

void World::release_all() {
  if (trial().queue) queue().finish();
  std::vector<Object> all{std::exchange(asked_for, {}), std::exchange(trial().queue, {}).value_or(Queue{})};
  for (const auto& each : std::exchange(memories, {})) all.push_back(each.buffer);
  for (const auto& each : std::exchange(pictures, {})) all.push_back(each.image);
  for (const auto& each : std::exchange(allocations, {})) all.push_back(each.svm);
  for (const auto& each : std::exchange(events, {})) all.push_back(each);
  while (!all.empty()) all.erase(all.begin() + static_cast<std::ptrdiff_t>(dice.below(all.size())));
  host_owners_.clear();
}

}  // namespace clcompat::explore
