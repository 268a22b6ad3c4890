#include "session/options.hpp"

#include <fmt/format.h>
#include <getopt.h>

#include <array>
#include <charconv>
#include <stdexcept>
#include <string_view>

namespace clcompat {

const char* const usage = R"(Runs clcompat's cases through one adapter on one device.

  --adapter=WORD           one word of the adapter's command; repeat for more (default: the control)
  --adapter-env=KEY=VALUE  a variable for the adapter; {scratch} stands for a fresh folder
  --twin-env=KEY=VALUE     a variable that makes the driver show a second device
  --platform=NAME          the platform, or a part of its name (default: the first with a device)
  --device=NAME            the device, or a part of its name (default: the first)
  --device-index=N         which of several devices of that name, from 0
  --timeout=SECONDS        the limit for one operation (default: 60)
  --cases=FILE             run these ids, one on each line
  --results=FILE           write JSON Lines there in place of GoogleTest's text
  --transcript             give each test a new adapter, and add its steps to its result
  --steps                  the same, but tests share their adapters as usual
  --pose=PROFILE           for clcompat-relay: the profile of its adapter
  --list                   describe every test, as JSON Lines
)";

namespace {

Options parsed_options;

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

}  // namespace

void parse_options(int argc, char** argv) {
  static constexpr std::array<option, 14> flags{{{"adapter", required_argument, nullptr, 'a'},
                                                 {"adapter-env", required_argument, nullptr, 'e'},
                                                 {"twin-env", required_argument, nullptr, 'w'},
                                                 {"platform", required_argument, nullptr, 'p'},
                                                 {"device", required_argument, nullptr, 'd'},
                                                 {"device-index", required_argument, nullptr, 'i'},
                                                 {"timeout", required_argument, nullptr, 't'},
                                                 {"cases", required_argument, nullptr, 'c'},
                                                 {"results", required_argument, nullptr, 'r'},
                                                 {"transcript", no_argument, nullptr, 's'},
                                                 {"steps", no_argument, nullptr, 'k'},
                                                 {"pose", required_argument, nullptr, 'o'},
                                                 {"list", no_argument, nullptr, 'l'},
                                                 {}}};
  auto& result = parsed_options;
  result.home = std::filesystem::canonical("/proc/self/exe").parent_path();
  opterr = 0;
  for (int flag = 0; (flag = getopt_long(argc, argv, "", flags.data(), nullptr)) != -1;) {
    switch (flag) {
      case 'a':
        result.adapter.emplace_back(optarg);
        break;
      case 'e':
        add_variable(result.adapter_environment, optarg);
        break;
      case 'w':
        add_variable(result.twin_environment, optarg);
        break;
      case 'p':
        result.platform = optarg;
        break;
      case 'd':
        result.device = optarg;
        break;
      case 'i':
        result.device_index = parse_number<int>(optarg);
        break;
      case 't':
        result.timeout_seconds = parse_number<double>(optarg);
        break;
      case 'c':
        result.cases = optarg;
        break;
      case 'r':
        result.results = optarg;
        break;
      case 's':
        result.transcript = result.adapter_for_each_test = true;
        break;
      case 'k':
        result.transcript = true;
        break;
      case 'o':
        result.posed = optarg;
        break;
      case 'l':
        result.list = true;
        break;
      default:
        throw std::invalid_argument(fmt::format("cannot use '{}'; see --help", argv[optind - 1]));
    }
  }
  if (optind < argc) throw std::invalid_argument(fmt::format("cannot use '{}'; see --help", argv[optind]));
  if (result.adapter.empty()) result.adapter = {result.control()};
}

const Options& options() { return parsed_options; }

}  // namespace clcompat
