// Runs the check that the command line names, in a child process, and judges what it printed and how it ended.
#pragma once

#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <iostream>
#include <map>
#include <string>

enum Verdict { behaves_rightly = 0, broken = 1, usage = 2, finding_shows = 10, cannot_run = 77 };

// `right` and `faulty` are each the end of a line of the child's output.
struct Check {
  const char* right;
  const char* faulty;
  std::string (*observe)();
};

inline std::map<std::string, Check> checks;

// Defines a check. Its body gets a fresh Setting, and returns what it saw.
#define CHECK(name, right, faulty)                                                                          \
  std::string name(Setting& s);                                                                             \
  const bool name##_listed = checks.emplace(#name, Check{right, faulty, [] { return seen(name); }}).second; \
  std::string name([[maybe_unused]] Setting& s)

// Defines the check that does a finding's job in the way that its record advises. Its body must return `right`.
#define WAY_ROUND(name, right) CHECK(name##_way_round, "got " right, "no verdict of a way round")

inline void needs(bool present, const char* what) {
  if (present) return;
  std::cout << "this check needs " << what << std::endl;
  std::_Exit(cannot_run);
}

inline bool holds(const std::string& text, const std::string& part) { return text.find(part) != std::string::npos; }

inline std::string read_all(std::FILE* file) {
  std::string text;
  for (int letter = 0; (letter = std::fgetc(file)) != EOF;) text += static_cast<char>(letter);
  return text;
}

// Compiles the header and `code`, and names `cause` if the compiler's errors hold it.
inline std::string compiled(int target, int minimum, const std::string& code, const std::string& cause,
                            const std::string& flags = "") {
  const auto command = "echo '" + code + R"(' | LC_ALL=C c++ -x c++ -fsyntax-only -w -I "${WRAPPER_INCLUDE:-.}")" +
                       R"( ${C_HEADER_MACRO:+"-D$C_HEADER_MACRO"} -include CL/opencl.hpp)" +
                       " -DCL_HPP_TARGET_OPENCL_VERSION=" + std::to_string(target) +
                       " -DCL_HPP_MINIMUM_OPENCL_VERSION=" + std::to_string(minimum) + " " + flags + " - 2>&1";
  std::FILE* const compiler = popen(command.c_str(), "r");
  if (compiler == nullptr) std::_Exit(broken);
  const auto errors = read_all(compiler);
  if (pclose(compiler) == 0) return "no error";
  return holds(errors, cause) ? "an error about " + cause : errors;
}

inline Verdict judge(int count, char** words) {
  const auto found = checks.find(count == 2 ? words[1] : "");
  if (found == checks.end()) {
    for (const auto& listed : checks) std::cout << listed.first << '\n';
    return usage;
  }
  const Check& check = found->second;
  std::cout << "expected " << check.right << std::endl;

  std::FILE* const log = std::tmpfile();
  const pid_t child = log != nullptr ? fork() : -1;
  if (child == 0) {
    dup2(fileno(log), STDOUT_FILENO);
    dup2(fileno(log), STDERR_FILENO);
    const auto got = check.observe();
    std::cout << "got " << got << std::endl;
    std::_Exit(0);
  }
  int status = 0;
  if (child < 0 || waitpid(child, &status, 0) != child) {
    std::perror("cannot run the check");
    return broken;
  }

  std::rewind(log);
  std::string output = read_all(log);
  if (WIFSIGNALED(status)) output += "got signal " + std::to_string(WTERMSIG(status)) + '\n';
  std::cout << output;
  if (WIFEXITED(status) && WEXITSTATUS(status) == cannot_run) return cannot_run;
  if (holds(output, check.faulty + std::string("\n"))) return finding_shows;
  return status == 0 && holds(output, check.right + std::string("\n")) ? behaves_rightly : broken;
}
