// An adapter's process: starts it, exchanges lines with it under time and size limits, and leaves nothing behind.
#pragma once

#include <sys/types.h>

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "session/endings.hpp"
#include "session/options.hpp"

namespace clcompat {

class Process {
 public:
  // Says whether the driver has been at work since it was last asked.
  using DriverWatch = std::function<bool()>;

  Process(const std::vector<std::string>& command, const Environment& environment);
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();

  // Sends `request` and returns the next line. Throws Lost, after which the process is gone.
  std::string exchange(std::string_view request, const DriverWatch& driver_is_busy = {});
  // Ends the requests and waits for the exit. Throws Lost unless the status is 0.
  void let_exit();
  [[noreturn]] void abandon(Outcome outcome, const std::string& what, const std::string& how = "");
  void kill();

  // The first 64 KiB of what the process has printed since the last request.
  std::string output();
  [[nodiscard]] bool alive();
  [[nodiscard]] pid_t pid() const { return pid_; }

  // Makes SIGINT, SIGTERM and SIGHUP end every adapter's process group along with this process.
  static void die_together();

 private:
  [[noreturn]] void report_end(int wait_status);
  void transfer(std::string_view& unsent);
  void read_output();
  [[nodiscard]] double cpu_seconds() const;

  pid_t pid_ = -1;
  std::optional<int> wait_status_;
  int requests_ = -1;
  int replies_ = -1;
  int output_ = -1;
  std::string received_;
  std::string output_head_;
  std::string output_tail_;
  std::size_t output_size_ = 0;
};

}  // namespace clcompat
