// clcompat-suites: the cases as a GoogleTest program.
#include <dlfcn.h>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <gtest/gtest.h>

#include <chrono>
#include <fstream>
#include <iostream>
#include <iterator>
#include <map>
#include <stdexcept>
#include <utility>

#include "api/own_checks.hpp"
#include "explore/sequence.hpp"
#include "runner/runner.hpp"

namespace clcompat {
namespace {

constexpr int exit_bad_usage = 2;
constexpr int exit_unavailable = 3;

// JSON Lines for the driver, each on disk before the next step.
class Events {
 public:
  Events() {
    if (const auto& path = options().results) {
      file_.open(*path, std::ios::app);
      if (!file_) throw std::invalid_argument("cannot write " + path->string());
    }
  }
  void write(const Json& event) {
    if (file_.is_open()) file_ << json_line(event) << std::flush;
  }

 private:
  std::ofstream file_;
};

class RegisteredTest : public testing::Test {
 public:
  RegisteredTest(Runner& runner, Events& events, const clcompat::Test& test)
      : runner_(runner), events_(events), test_(test) {}

  void TestBody() override {
    events_.write({{"event", "started"}, {"test", test_.id()}});
    const auto start = std::chrono::steady_clock::now();
    const auto verdict = runner_.run(test_);
    const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
    events_.write(as_event(test_, verdict, taken.count()));

    if (verdict.outcome == Outcome::skip) GTEST_SKIP() << verdict.message;
    if (verdict.outcome != Outcome::pass) {
      const bool already_shown = HasFailure() && verdict.outcome == Outcome::fail;
      ADD_FAILURE_AT(test_.file, test_.line)
          << fmt::format("{}\nRule: {}\nLast OpenCL calls:\n  {}", already_shown ? "" : verdict.message,
                         test_.traits.rules.front(), fmt::join(verdict.calls, "\n  "));
    } else if (!verdict.message.empty() && !options().results) {
      std::cout << verdict.message << '\n';
    }
  }

 private:
  Runner& runner_;
  Events& events_;
  const clcompat::Test& test_;
};

class CheckListener : public testing::EmptyTestEventListener {
 public:
  explicit CheckListener(Runner& runner) : runner_(runner) {}

  void OnTestPartResult(const testing::TestPartResult& part) override {
    if (part.failed() && part.file_name() != nullptr) runner_.note_failed_check(part.message());
  }

 private:
  Runner& runner_;
};

std::vector<std::string> listed_ids(const std::filesystem::path& cases) {
  std::ifstream file(cases);
  if (!file) throw std::invalid_argument("cannot read " + cases.string());
  return {std::istream_iterator<std::string>(file), {}};
}

std::vector<const Test*> chosen_tests() {
  const auto& cases = options().cases;
  const auto ids = cases ? listed_ids(*cases) : std::vector<std::string>();
  for (const auto& library : options().libraries) {
    if (dlopen(library.c_str(), RTLD_NOW) == nullptr) throw std::invalid_argument(dlerror());
  }
  for (const auto& checks : options().checks) add_own_checks(checks);
  for (const auto& id : ids) explore::add_if_sequence(id);

  std::vector<const Test*> chosen;
  std::map<std::string, const Test*> by_id;
  for (const auto& test : all_tests()) {
    if (!by_id.emplace(test.id(), &test).second) throw std::logic_error("two tests have the id " + test.id());
    if (!cases) chosen.push_back(&test);
  }
  for (const auto& id : ids) {
    if (!by_id.contains(id))
      throw std::invalid_argument(fmt::format("{}: no test is called {}", cases.value_or("").string(), id));
    chosen.push_back(by_id.at(id));
  }
  return chosen;
}

// GoogleTest runs a group's tests together. The driver's order must hold, so a group that comes again gets a number.
void register_tests(const std::vector<const Test*>& tests, Runner& runner, Events& events) {
  std::map<std::string, int> stretches;
  std::string_view previous;
  for (const auto* test : tests) {
    auto& stretch = stretches[test->group];
    if (std::exchange(previous, test->group) != test->group && options().results) ++stretch;
    const auto group = stretch > 1 ? fmt::format("{}#{}", test->group, stretch) : test->group;
    testing::RegisterTest(group.c_str(), test->name.c_str(), nullptr, nullptr, test->file, test->line,
                          [&, test] { return new RegisteredTest(runner, events, *test); });
  }
}

int run_suites() {
  const auto tests = chosen_tests();
  if (options().list) {
    for (const auto* test : tests) std::cout << json_line(test->describe());
    return 0;
  }

  Process::die_together();
  Runner runner;
  Events events;
  register_tests(tests, runner, events);
  auto& listeners = testing::UnitTest::GetInstance()->listeners();
  if (options().results) delete listeners.Release(listeners.default_result_printer());
  listeners.Append(new CheckListener(runner));

  try {
    if (!GTEST_FLAG_GET(list_tests)) events.write(runner.open_cell());
  } catch (const std::runtime_error& error) {
    events.write({{"event", "unavailable"}, {"message", error.what()}});
    std::cerr << "clcompat-suites: the adapter cannot start: " << error.what() << '\n';
    return exit_unavailable;
  }
  return RUN_ALL_TESTS();
}

}  // namespace
}  // namespace clcompat

int main(int argc, char** argv) {
  try {
    if (argc > 1 && std::string_view(argv[1]) == "--help") {
      std::cout << clcompat::usage() << '\n';
      testing::InitGoogleTest(&argc, argv);
      return 0;
    }
    testing::InitGoogleTest(&argc, argv);
    clcompat::parse_options(argc, argv);
    return clcompat::run_suites();
  } catch (const std::exception& error) {
    std::cerr << "clcompat-suites: " << error.what() << '\n';
    return clcompat::exit_bad_usage;
  }
}
