// The objects that a sequence has made so far, from which its moves choose.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "api/case.hpp"
#include "explore/dice.hpp"

namespace clcompat::explore {

// Every byte of it has been written, so that the wrapper and the control hold the same.
struct Memory {
  Buffer buffer;
  int family;  // A buffer and its sub-buffers overlap, so no command names two of one family.
  bool is_part = false;
};

struct Picture {
  Image image;
  Triple extent;
};

struct Allocation {
  Svm svm;
  std::size_t size;
};

class World {
 public:
  explicit World(Dice& dice) : dice(dice) {}

  // Does `operation` in any form that the wrapper has, but these, until the move ends. Returns that form.
  std::string any_form(const std::string& operation, const Names& but = {});
  // One of those that exist, or a new one. Its size is a multiple of `unit`.
  Memory memory(std::size_t least = 1, std::size_t unit = 1, int other_than_family = -1);
  Memory new_memory(std::size_t size);
  // With some earlier events to wait for, or none, and perhaps asking for its own.
  Command command();
  // Reads all of it, which the twin compares.
  void look_at(const Memory& memory);
  // Releases everything, in any order, so that the wrapper and the control are alike again. Their references since the
  // last time must balance, unless a failure may have upset them.
  void settle(bool judges_references = true);

  Dice& dice;
  std::vector<Memory> memories;
  std::vector<Picture> pictures;
  std::vector<Allocation> allocations;
  std::vector<Event> events;
  Event asked_for;

 private:
  void release_all();

  // Host memory may go with the handle that it was given to, so that one outlives second handles and sub-buffers.
  std::vector<Buffer> host_owners_;
  int families_ = 0;
  std::size_t settled_calls_ = 0;
  std::size_t shared_objects_ = 0;
};

struct Move {
  std::function<void(World&)> make;
  std::vector<Need> needs{};
  // A move that builds a program takes a hundred times as long as the others.
  bool is_slow = false;
  // It injects, which is never done on a simulated device.
  bool injects = false;
};

using Moves = std::vector<Move>;

Moves buffer_moves();
Moves image_moves();
Moves svm_moves();
Moves program_moves();
Moves object_moves();
Moves recorded_moves();
Moves stopped_moves();
Moves odd_answer_moves();

}  // namespace clcompat::explore
