#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace clcompat {

using Environment = std::map<std::string, std::string>;

struct Options {
  std::filesystem::path home;
  std::vector<std::string> adapter;
  Environment adapter_environment;
  Environment twin_environment;
  Environment uncached_environment;
  std::string platform;
  std::string device;
  int device_index = 0;
  double timeout_seconds = 60;
  std::optional<std::filesystem::path> cases;
  std::vector<std::filesystem::path> checks;
  std::vector<std::string> libraries;
  std::optional<std::filesystem::path> results;
  std::optional<std::string> posed;
  bool transcript = false;
  bool adapter_for_each_test = false;
  bool list = false;

  [[nodiscard]] std::string control() const { return home / "clcompat-adapter-c"; }
  [[nodiscard]] std::filesystem::path profile(const std::string& name) const {
    return home / "profiles" / (name + ".json");
  }
};

std::string usage();
// Reads the flags that are not GoogleTest's. Throws std::invalid_argument.
void parse_options(int argc, char** argv);
const Options& options();

}  // namespace clcompat
