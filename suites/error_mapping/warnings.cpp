// A correct call raises no warning.
#include "api/exercises.hpp"

namespace clcompat {
namespace {

// Only a build has caches that could be cold.
Points<Exercise> exercises_from_cold() {
  auto points = each_exercise();
  for (auto& point : points) {
    point.traits.fresh_process = point.value.record->value("builds", false);
    // A wrapper may rightly advise against asking a program for the same kernel again and again.
    std::erase(point.traits.forms, "member");
  }
  return points;
}

}  // namespace

SWEEP(ErrorMapping, CorrectCallRaisesNoWarning, exercises_from_cold(), rule("wrapper.no-warning"), wrapper_only()) {
  calls();

  for (int round = 0; round < 2; ++round) {
    Attempt result;
    if (TRY(result = point.run_cleanly()).failure) skip(Lack::wrapper, "the operation fails, which other cases judge");
    std::erase_if(result.warnings, [&](const std::string& text) {
      const auto holds = [&](const char* part) { return text.find(part) != std::string::npos; };
      return holds("eprecated") || holds("ompiler output");
    });
    expect_no_warning(result);
  }
}

}  // namespace clcompat
