#include "explore/sequence.hpp"

#include <algorithm>
#include <sstream>

#include "api/registry.hpp"
#include "api/trial.hpp"
#include "explore/twin.hpp"
#include "explore/world.hpp"

namespace clcompat::explore {
namespace {

// A few kinds of move for each sequence. They then meet each other often, and a known crash ends only some sequences.
Moves some_moves(Dice& dice) {
  Moves possible;
  const bool has_time = dice.one_in(8);
  const bool is_real = !trial().session()->launch().profile;
  for (const auto& kind : {buffer_moves, image_moves, svm_moves, program_moves, object_moves, recorded_moves,
                           stopped_moves, odd_answer_moves}) {
    std::ranges::copy_if(kind(), std::back_inserter(possible), [&](const Move& move) {
      const auto is_met = [](const Need& need) { return need.met_by(device()); };
      return (has_time || !move.is_slow) && (is_real || !move.injects) && std::ranges::all_of(move.needs, is_met);
    });
  }
  Moves chosen(dice.between(3, 8));
  for (auto& move : chosen) move = dice.among(possible);
  return chosen;
}

// Whether it went through. The twin has judged any failure already.
bool make(const Move& move, World& world) {
  try {
    move.make(world);
    return true;
  } catch (const Failure&) {
    return false;
  } catch (const Skipped&) {
    return false;
  }
}

void run_sequence(std::uint32_t seed, std::uint32_t number) {
  calls();
  Dice dice(seed, number);
  World world(dice);
  twin = {};
  // A wrapper that cannot do even this has passed nothing.
  queue().finish();
  world.settle();
  const auto moves = some_moves(dice);
  for (auto left = dice.between(4, 16); left > 0; --left) {
    const bool through = make(dice.among(moves), world);
    trial().forms.clear();
    twin.compares_data = true;
    if (!through || !twin.compares) world.settle(false);
  }
  world.settle();
  twin.compares = false;
}

}  // namespace

void add_if_sequence(const std::string& id) {
  const std::string stem = "Explore.Sequence/";
  if (!id.starts_with(stem)) return;
  std::istringstream parts(id.substr(stem.size()));
  std::uint32_t seed = 0;
  std::uint32_t number = 0;
  char slash = 0;
  if (!(parts >> seed >> slash >> number)) return;
  Test test{"Explore", id.substr(id.find('.') + 1), rule("wrapper.unchanged"), {}, {}, {}, {}, __FILE__, __LINE__};
  if (std::string profile; parts >> slash >> profile) {
    std::ranges::replace(profile, '_', '-');
    test.profile = profile;
  }
  test.body = [=] { run_sequence(seed, number); };
  add_test(std::move(test));
  start_twins();
}

}  // namespace clcompat::explore
