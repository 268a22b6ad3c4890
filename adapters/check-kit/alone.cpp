// Runs one own check without clcompat: PROGRAM FILE CHECK [POINT]
#include <iostream>

#include "check.hpp"

int main(int argc, char** argv) {
  const std::vector<std::string> words(argv + 1, argv + argc);
  checks::set_point(words.size() > 2 ? words[2] : "");
  const auto check = checks::all.at(words.at(0) + " " + words.at(1));
  try {
    check();
  } catch (const std::exception& error) {
    std::cout << "Expected success, got: " << error.what() << '\n';
    return 1;
  }
  for (const auto& [data, subject, expected, got, detail] : checks::report.differences) {
    std::cout << "For " << subject << ": expected " << expected << ", got " << got << ". " << detail << '\n';
  }
  return checks::report.differences.empty() ? 0 : 1;
}
