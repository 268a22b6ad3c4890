#include "session/options.hpp"

#include <fmt/format.h>
#include <getopt.h>

#include <array>
#include <charconv>
#include <stdexcept>
#include <string_view>

namespace clcompat {

namespace {

Options parsed;

void add_variable(Environment& environment, std::string_view assignment) {
  const auto equals = assignment.find('=');
  if (equals == std::string_view::npos) throw std::invalid_argument(fmt::format("'{}' is not KEY=VALUE", assignment));
  environment[std::string(assignment.substr(0, equals))] = assignment.substr(equals + 1);
}

template <class Number>
Number parse_number(std::string_view text) {
  Number number{};
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  if (error != std::errc() || end != text.end() || !(number >= 0)) {
    throw std::invalid_argument(fmt::format("'{}' is not a number from 0 up", text));
  }
  return number;
}

struct Flag {
  const char* name;
  std::string_view value;  // empty for a flag that takes none
  std::string_view help;
  void (*take)(const char* text);
};

constexpr auto flags = std::to_array<Flag>({
    {"adapter", "=WORD", "one word of the adapter's command; repeat for more (default: the control)",
     [](auto text) { parsed.adapter.emplace_back(text); }},
    {"adapter-env", "=KEY=VALUE", "a variable for the adapter; {scratch} stands for a fresh folder",
     [](auto text) { add_variable(parsed.adapter_environment, text); }},
    {"twin-env", "=KEY=VALUE", "a variable that makes the driver show a second device",
     [](auto text) { add_variable(parsed.twin_environment, text); }},
    {"uncached-env", "=KEY=VALUE", "a variable that turns the wrapper's caches off, for cases about its own kernels",
     [](auto text) { add_variable(parsed.uncached_environment, text); }},
    {"platform", "=NAME", "the platform, or a part of its name (default: the first with a device)",
     [](auto text) { parsed.platform = text; }},
    {"device", "=NAME", "the device, or a part of its name (default: the first)",
     [](auto text) { parsed.device = text; }},
    {"device-index", "=N", "which of several devices of that name, from 0",
     [](auto text) { parsed.device_index = parse_number<int>(text); }},
    {"timeout", "=SECONDS", "the limit for one operation (default: 60)",
     [](auto text) { parsed.timeout_seconds = parse_number<double>(text); }},
    {"cases", "=FILE", "run these ids, one on each line", [](auto text) { parsed.cases = text; }},
    {"checks", "=FILE", "add a wrapper's own checks, as clcompat lists them; may be repeated",
     [](auto text) { parsed.checks.emplace_back(text); }},
    {"library", "=FILE", "add the cases in this shared library; may be repeated",
     [](auto text) { parsed.libraries.emplace_back(text); }},
    {"results", "=FILE", "write JSON Lines there, not GoogleTest's text", [](auto text) { parsed.results = text; }},
    {"transcript", "", "give each test a new adapter, and add its steps to its result",
     [](auto) { parsed.transcript = parsed.adapter_for_each_test = true; }},
    {"steps", "", "the same, but tests share their adapters as usual", [](auto) { parsed.transcript = true; }},
    {"pose", "=PROFILE", "for clcompat-relay: the profile of its adapter", [](auto text) { parsed.posed = text; }},
    {"list", "", "describe every test, as JSON Lines", [](auto) { parsed.list = true; }},
});

}  // namespace

std::string usage() {
  std::string text = "Runs clcompat's cases through one adapter on one device.\n\n";
  for (const auto& flag : flags) text += fmt::format("  --{:<23}{}\n", flag.name + std::string(flag.value), flag.help);
  return text;
}

void parse_options(int argc, char** argv) {
  std::array<option, flags.size() + 1> known{};
  for (int index = 0; const auto& flag : flags) {
    known.at(index) = {flag.name, flag.value.empty() ? no_argument : required_argument, nullptr, index};
    ++index;
  }
  parsed.home = std::filesystem::canonical("/proc/self/exe").parent_path();
  opterr = 0;
  for (int index = 0; (index = getopt_long(argc, argv, "", known.data(), nullptr)) != -1;) {
    if (index == '?') throw std::invalid_argument(fmt::format("cannot use '{}'; see --help", argv[optind - 1]));
    flags.at(index).take(optarg);
  }
  if (optind < argc) throw std::invalid_argument(fmt::format("cannot use '{}'; see --help", argv[optind]));
  if (parsed.adapter.empty()) parsed.adapter = {parsed.control()};
}

const Options& options() { return parsed; }

}  // namespace clcompat
