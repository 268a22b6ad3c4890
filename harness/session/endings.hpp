// The ways in which a case ends before its last line. They are not std::exceptions, so that no case catches them.
#pragma once

#include <string>

namespace clcompat {

// Whose lack makes a case impossible.
enum class Lack { device, wrapper, adapter, loader };

struct Skipped {
  Lack lack;
  std::string reason;     // its first line is the same on every machine
  bool observed = false;  // it follows from what the wrapper did, not from what it or the device offers
};

// A check has failed, and what follows it would mean nothing.
struct Stopped {};

enum class Outcome { pass, fail, crash, timeout, skip, error };

// The adapter's process is gone or cannot be trusted any more.
struct Lost {
  Outcome outcome;
  std::string what;
  std::string output{};  // the end of what it printed
  std::string how{};     // a signal or an exit status, without any prose
};

}  // namespace clcompat
