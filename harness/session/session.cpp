#include "session/session.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <fstream>

namespace clcompat {
namespace {

constexpr int protocol_version = 1;

std::string inherited(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

Environment adapter_environment(const Launch& launch, const layer::Remote& layer) {
  auto environment = layer.environment();
  if (const auto others = inherited("OPENCL_LAYERS"); !others.empty()) environment["OPENCL_LAYERS"] += ":" + others;

  // Drivers' kernel caches outlive the run, for speed. Wrappers' caches do not, and neither is the user's own.
  const auto cache = cache_folder();
  environment["CLCOMPAT_CACHE"] = cache;
  environment["POCL_CACHE_DIR"] = cache / "pocl";
  environment["MESA_SHADER_CACHE_DIR"] = cache / "mesa";
  environment["CUDA_CACHE_PATH"] = cache / "nvidia";
  environment["NEO_CACHE_DIR"] = cache / "neo";
  environment["XDG_CACHE_HOME"] = launch.caches->folder("cache");

  constexpr std::string_view placeholder = "{scratch}";
  for (auto [key, value] : launch.environment) {
    if (const auto at = value.find(placeholder); at != std::string::npos) {
      value.replace(at, placeholder.size(), launch.caches->path());
    }
    environment[key] = value;
  }
  return environment;
}

std::optional<std::filesystem::path> profile_file(const Launch& launch) {
  if (!launch.profile) return std::nullopt;
  return options().profile(*launch.profile);
}

bool lists(const Json& list, const std::string& name) {
  return std::find(list.begin(), list.end(), name) != list.end();
}

}  // namespace

std::filesystem::path cache_folder() {
  if (const auto named = inherited("CLCOMPAT_CACHE"); !named.empty()) return std::filesystem::absolute(named);
  static const Scratch for_this_run;
  return for_this_run.path();
}

std::string json_line(const Json& value) { return value.dump(-1, ' ', false, Json::error_handler_t::replace) + "\n"; }

Session::Session(Launch launch)
    : launch_(std::move(launch)),
      layer_(options().home / "libclcompat-layer.so", files_.path(), profile_file(launch_)),
      process_(launch_.command, adapter_environment(launch_, layer_)) {
  greeting_ = parse(process_.exchange(""));
  if (greeting_["protocol"] != protocol_version) {
    process_.abandon(Outcome::error, fmt::format("the adapter speaks protocol {}, and this clcompat speaks {}",
                                                 greeting_["protocol"].dump(), protocol_version));
  }
  if (!greeting_["operations"].is_object()) process_.abandon(Outcome::error, "the greeting lists no operations");
}

void Session::pose(const std::optional<std::string>& profile) {
  launch_.profile = profile;
  layer_.pose(profile_file(launch_));
}

Json Session::parse(const std::string& line) {
  auto message = Json::parse(line, nullptr, false);
  if (!message.is_object()) process_.abandon(Outcome::error, "the adapter sent garbage: " + line.substr(0, 200));
  return message;
}

Json Session::ask(const Json& request) {
  return parse(process_.exchange(json_line(request), [this] { return !layer_.active() || layer_.busy(); }));
}

Json Session::exchange(const Json& request) {
  auto reply = ask(request);
  if (!reply.contains("value") && !reply.contains("failure") && !reply.contains("unsupported")) {
    process_.abandon(Outcome::error, "the adapter could not use the request: " + reply.dump().substr(0, 1000));
  }
  return reply;
}

bool Session::offers(const std::string& operation, const std::string& form) const {
  const auto& operations = greeting_.at("operations");
  return operations.contains(operation) && lists(operations[operation], form);
}

void Session::require(const std::string& operation, const std::string& form) const {
  if (offers(operation, form)) return;
  const auto lacks = greeting_.value("lacks", Json::array());
  if (greeting_.at("operations").contains(operation)) {
    if (greeting_.value("partial", false) && !lists(lacks, operation + "/" + form)) {
      throw Skipped{Lack::adapter, fmt::format("the adapter does not implement the {} form of {}", form, operation)};
    }
    throw Skipped{Lack::wrapper, fmt::format("the wrapper has no {} form of {}", form, operation)};
  }
  if (lists(lacks, operation)) {
    throw Skipped{Lack::wrapper, "the wrapper has no " + operation};
  }
  throw Skipped{Lack::adapter, "the adapter does not implement " + operation};
}

std::optional<std::string> Session::loader() const {
  std::ifstream maps(fmt::format("/proc/{}/maps", process_.pid()));
  for (std::string line; std::getline(maps, line);) {
    if (line.find("/libOpenCL") != std::string::npos) return line.substr(line.find('/'));
  }
  return std::nullopt;
}

}  // namespace clcompat
