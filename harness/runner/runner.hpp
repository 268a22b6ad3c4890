// Runs one test at a time, each in an adapter that is fit for it.
#pragma once

#include <list>
#include <map>
#include <memory>
#include <optional>
#include <string>

#include "runner/verdict.hpp"

namespace clcompat {

class Runner {
 public:
  // Starts the first adapter and describes the cell. Throws std::runtime_error if no case could run.
  Json open_cell();
  Verdict run(const Test& test);
  // GoogleTest reports a failed EXPECT here, while the calls that led to it are still the last.
  void note_failed_check(const std::string& message);

 private:
  std::shared_ptr<Scratch> caches_for(const std::optional<std::string>& profile);
  std::shared_ptr<Session> session_for(const Test& test);
  void run_body(const Test& test, std::optional<Trial>& trial);
  void add_failure(Verdict failure);
  // The same, and into the transcript.
  void note_symptom(Verdict failure);

  std::list<std::shared_ptr<Session>> sessions_;  // the most recently used first
  std::map<std::optional<std::string>, std::shared_ptr<Scratch>> caches_;
  std::shared_ptr<Session> first_;
  bool layer_loads_ = false;
  const Test* running_ = nullptr;
  Verdict verdict_;
};

}  // namespace clcompat
