#include "protocol/header_check.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/file.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <memory>

#include "protocol/adapter.hpp"
#include "wrapper_headers.hpp"

namespace clcompat::adapter {
namespace {

constexpr int errors_shown = 3;

// Whether the command succeeded.
bool run(std::vector<std::string> command, const std::filesystem::path& messages) {
  std::vector<char*> words(command.size() + 1);
  for (std::size_t index = 0; index < command.size(); ++index) words[index] = command[index].data();
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, messages.c_str(), O_WRONLY | O_CREAT | O_TRUNC, 0644);
  std::string path = "PATH=" + std::string(std::getenv("PATH") != nullptr ? std::getenv("PATH") : "");
  const std::array<char*, 2> environment{path.data(), nullptr};  // with no locale, messages are in English
  pid_t process = 0;
  const int problem = posix_spawn(&process, words[0], &actions, nullptr, words.data(), environment.data());
  posix_spawn_file_actions_destroy(&actions);
  int status = 0;
  if (problem != 0 || waitpid(process, &status, 0) != process || !WIFEXITED(status) || WEXITSTATUS(status) > 1) {
    throw BadRequest("the compiler " + command[0] + " did not run to its end");
  }
  return WEXITSTATUS(status) == 0;
}

std::string first_errors(const std::filesystem::path& messages) {
  std::ifstream file(messages);
  std::string errors;
  int count = 0;
  for (std::string line; count < errors_shown && std::getline(file, line);) {
    if (line.find("error: ") != std::string::npos) errors += (count++ == 0 ? "" : "\n") + line;
  }
  return errors;
}

}  // namespace

std::string header_version() { return wrapper_headers::version; }

void check_header(const std::string& header, const std::vector<std::string>& macros) {
  std::vector<std::string> command{wrapper_headers::compiler,
                                   "-std=c++14",
                                   "-fsyntax-only",
                                   "-w",
                                   "-I",
                                   wrapper_headers::folder,
                                   "-include",
                                   header,
                                   "-x",
                                   "c++",
                                   "/dev/null"};
  for (const auto& macro : macros) command.push_back("-D" + macro);

  std::string key = wrapper_headers::fingerprint;
  for (const auto& word : command) key += '\n' + word;
  const char* cache = std::getenv("CLCOMPAT_CACHE");
  if (cache == nullptr) throw BadRequest("CLCOMPAT_CACHE is not set");
  const auto folder = std::filesystem::path(cache) / "headers";
  const auto name = std::to_string(std::hash<std::string>()(key));
  const auto accepted = folder / (name + ".accepted");
  const auto refused = folder / (name + ".refused");

  try {
    create_directories(folder);
    // A variant that asks the same at the same time waits for this answer.
    const std::unique_ptr<FILE, int (*)(FILE*)> lock(std::fopen((folder / (name + ".lock")).c_str(), "we"),
                                                     std::fclose);
    if (!lock || flock(fileno(lock.get()), LOCK_EX) != 0) throw BadRequest("cannot lock a file in " + folder.string());
    if (!exists(accepted) && !exists(refused)) {
      const auto draft = folder / (name + '.' + std::to_string(getpid()));
      rename(draft, run(command, draft) ? accepted : refused);
    }
    if (exists(refused)) throw Failure{.type = "compiler", .message = first_errors(refused)};
  } catch (const std::filesystem::filesystem_error& problem) {
    throw BadRequest(problem.what());
  }
}

}  // namespace clcompat::adapter
