#include "session/process.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <csignal>
#include <cstring>
#include <ctime>
#include <system_error>
#include <utility>

namespace clcompat {
namespace {

constexpr std::size_t max_message_bytes = 64 << 20;
constexpr std::size_t max_output_bytes = 64 << 20;  // for one operation
constexpr std::size_t first_output_bytes = 64 << 10;
constexpr std::size_t kept_output_bytes = 1500;
constexpr int request_descriptor = 3;
constexpr int reply_descriptor = 4;
// A wrapper that computes for this share of the time limit without an OpenCL call is in an endless loop. Processor
// time does not grow on a loaded machine, so this limit can be much shorter than the one on the clock.
constexpr double spin_share = 0.1;
constexpr double min_spin_seconds = 5;

// A fixed table, because a signal handler reads it.
std::array<volatile pid_t, 64> live_groups{};

void replace_group(pid_t old_group, pid_t new_group) {
  auto* slot = std::find(live_groups.begin(), live_groups.end(), old_group);
  if (slot != live_groups.end()) *slot = new_group;
}

void kill_groups_and_die(int signal) {
  for (const pid_t group : live_groups) {
    if (group != 0) ::kill(-group, SIGKILL);
  }
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

struct Pipe {
  int read_end;
  int write_end;
};

Pipe make_pipe() {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) throw std::system_error(errno, std::generic_category(), "pipe");
  return {ends[0], ends[1]};
}

void close_descriptor(int& descriptor) {
  if (descriptor >= 0) close(std::exchange(descriptor, -1));
}

// Appends what is waiting, and closes the pipe at its end.
std::size_t read_some(int& descriptor, std::string& text) {
  static std::array<char, 1 << 16> chunk;
  const auto count = read(descriptor, chunk.data(), chunk.size());
  if (count == 0) close_descriptor(descriptor);
  if (count <= 0) return 0;
  text.append(chunk.data(), count);
  return count;
}

// This process has one thread, so the child may allocate.
[[noreturn]] void become_adapter(std::vector<std::string> command, const Environment& environment, pid_t parent,
                                 int requests, int replies, int output) {
  setpgid(0, 0);
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != parent) _exit(1);
  const rlimit no_core{0, 0};
  setrlimit(RLIMIT_CORE, &no_core);
  std::signal(SIGPIPE, SIG_DFL);

  dup2(open("/dev/null", O_RDONLY), STDIN_FILENO);
  dup2(output, STDOUT_FILENO);
  dup2(output, STDERR_FILENO);
  // Either end may already be 3 or 4, so both move out of the way first.
  requests = fcntl(requests, F_DUPFD, reply_descriptor + 1);
  replies = fcntl(replies, F_DUPFD, reply_descriptor + 1);
  dup2(requests, request_descriptor);
  dup2(replies, reply_descriptor);
  closefrom(reply_descriptor + 1);

  setenv("CLCOMPAT_REQUESTS", fmt::format("/dev/fd/{}", request_descriptor).c_str(), 1);
  setenv("CLCOMPAT_REPLIES", fmt::format("/dev/fd/{}", reply_descriptor).c_str(), 1);
  for (const auto& [key, value] : environment) setenv(key.c_str(), value.c_str(), 1);
  std::vector<char*> words(command.size() + 1);
  std::ranges::transform(command, words.begin(), [](std::string& word) { return word.data(); });
  execvp(words[0], words.data());
  fmt::print(stderr, "cannot run {}: {}\n", command[0], std::strerror(errno));
  _exit(127);
}

class Deadline {
 public:
  [[nodiscard]] double elapsed() const { return std::chrono::duration<double>(Clock::now() - start_).count(); }
  [[nodiscard]] bool passed() const { return elapsed() > options().timeout_seconds; }

 private:
  using Clock = std::chrono::steady_clock;
  Clock::time_point start_ = Clock::now();
};

}  // namespace

Process::Process(const std::vector<std::string>& command, const Environment& environment) {
  const auto requests = make_pipe();
  const auto replies = make_pipe();
  const auto output = make_pipe();
  const pid_t parent = getpid();
  pid_ = fork();
  if (pid_ < 0) throw std::system_error(errno, std::generic_category(), "fork");
  if (pid_ == 0) become_adapter(command, environment, parent, requests.read_end, replies.write_end, output.write_end);
  setpgid(pid_, pid_);
  replace_group(0, pid_);
  for (const int theirs : {requests.read_end, replies.write_end, output.write_end}) close(theirs);
  requests_ = requests.write_end;
  replies_ = replies.read_end;
  output_ = output.read_end;
  for (const int ours : {requests_, replies_, output_}) fcntl(ours, F_SETFL, O_NONBLOCK);
}

Process::~Process() {
  kill();
  for (int* descriptor : {&requests_, &replies_, &output_}) close_descriptor(*descriptor);
}

void Process::die_together() {
  std::signal(SIGPIPE, SIG_IGN);
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) std::signal(signal, kill_groups_and_die);
}

void Process::kill() {
  if (wait_status_) return;
  ::kill(-pid_, SIGKILL);
  int status = 0;
  waitpid(pid_, &status, 0);
  wait_status_ = status;
  replace_group(pid_, 0);
}

bool Process::alive() {
  if (wait_status_) return false;
  // WNOWAIT keeps the group's number reserved until kill() has ended the adapter's own children.
  siginfo_t ended{};
  waitid(P_PID, pid_, &ended, WEXITED | WNOHANG | WNOWAIT);
  if (ended.si_pid != 0) kill();
  return !wait_status_;
}

void Process::abandon(Outcome outcome, const std::string& what, const std::string& how) {
  kill();
  read_output();
  throw Lost{outcome, what, output_tail_, how};
}

void Process::report_end(int wait_status) {
  const bool killed = WIFSIGNALED(wait_status);
  const auto how = killed ? fmt::format("SIG{}", sigabbrev_np(WTERMSIG(wait_status)))
                          : fmt::format("status {}", WEXITSTATUS(wait_status));
  abandon(Outcome::crash, (killed ? "the process died of " : "the process exited with ") + how,
          killed ? how : "exit " + how);
}

double Process::cpu_seconds() const {
  clockid_t clock{};
  timespec used{};
  if (clock_getcpuclockid(pid_, &clock) == 0) clock_gettime(clock, &used);
  return static_cast<double>(used.tv_sec) + 1e-9 * static_cast<double>(used.tv_nsec);
}

// One round of moving whatever the three pipes are ready for.
void Process::transfer(std::string_view& unsent) {
  if (!unsent.empty()) unsent.remove_prefix(std::max<ssize_t>(write(requests_, unsent.data(), unsent.size()), 0));
  std::array<pollfd, 3> pipes{
      {{replies_, POLLIN, 0}, {output_, POLLIN, 0}, {unsent.empty() ? -1 : requests_, POLLOUT, 0}}};
  poll(pipes.data(), pipes.size(), replies_ < 0 ? 2 : 100);
  if (pipes[0].revents != 0) read_some(replies_, received_);
  if (pipes[1].revents != 0) read_output();
  if (output_size_ > max_output_bytes)
    abandon(Outcome::crash, "the process flooded its output with over 64 MiB", "a flood of output");
  if (received_.size() > max_message_bytes) abandon(Outcome::error, "the adapter sent a line of over 64 MiB");
}

void Process::read_output() {
  std::string text;
  output_size_ += read_some(output_, text);
  output_head_ += text.substr(0, first_output_bytes - output_head_.size());
  output_tail_ += text;
  output_tail_.erase(0, output_tail_.size() - std::min(output_tail_.size(), kept_output_bytes));
}

std::string Process::output() {
  read_output();
  return output_head_;
}

std::string Process::exchange(std::string_view request, const DriverWatch& driver_is_busy) {
  output_size_ = 0;
  output_head_.clear();
  output_tail_.clear();
  const Deadline deadline;
  const double spin_limit = std::max(min_spin_seconds, spin_share * options().timeout_seconds);
  std::optional<double> cpu_at_last_call;
  for (std::size_t searched = 0;;) {
    if (const auto end = received_.find('\n', searched); end != std::string::npos) {
      auto line = received_.substr(0, end);
      received_.erase(0, end + 1);
      return line;
    }
    searched = received_.size();
    transfer(request);
    if (received_.size() > searched && !deadline.passed()) continue;
    if (!alive()) report_end(wait_status_.value_or(0));
    if (deadline.passed()) abandon(Outcome::timeout, fmt::format("no reply in {} s", options().timeout_seconds));
    if (!driver_is_busy) continue;
    if (driver_is_busy() || !cpu_at_last_call) cpu_at_last_call = cpu_seconds();
    if (cpu_seconds() - cpu_at_last_call.value_or(0) > spin_limit) {
      abandon(Outcome::timeout, fmt::format("{} s of computing without an OpenCL call or a reply", spin_limit));
    }
  }
}

void Process::let_exit() {
  close_descriptor(requests_);
  const Deadline deadline;
  for (std::string_view nothing; alive(); transfer(nothing)) {
    if (deadline.passed()) abandon(Outcome::timeout, fmt::format("no exit in {} s", options().timeout_seconds));
  }
  if (wait_status_ != 0) report_end(wait_status_.value_or(0));
}

}  // namespace clcompat
