// One running adapter, with the layer beneath it.
#pragma once

#include <map>
#include <memory>
#include <nlohmann/json.hpp>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "layer/remote.hpp"
#include "session/process.hpp"
#include "session/scratch.hpp"

namespace clcompat {

using Json = nlohmann::json;

// Text from drivers need not be UTF-8.
std::string json_line(const Json& value);

// $CLCOMPAT_CACHE, or a folder that lasts as long as this process.
std::filesystem::path cache_folder();

struct Launch {
  std::vector<std::string> command;
  Environment environment;
  std::optional<std::string> profile;
  // Where the wrapper keeps its caches. Sessions that share it see each other's.
  std::shared_ptr<Scratch> caches = std::make_shared<Scratch>();
};

class Session {
 public:
  // Returns once the adapter has greeted. Throws Lost.
  explicit Session(Launch launch);

  // Whatever object the adapter replies with. Throws Lost.
  Json ask(const Json& request);
  // The reply, which has one of the protocol's shapes. Throws Lost.
  Json exchange(const Json& request);
  [[nodiscard]] bool offers(const std::string& operation, const std::string& form) const;
  // Throws Skipped unless the adapter offers this form.
  void require(const std::string& operation, const std::string& form) const;

  // Only for the control: a wrapper would remember the device that it saw before.
  void pose(const std::optional<std::string>& profile);

  [[nodiscard]] const Launch& launch() const { return launch_; }
  [[nodiscard]] const Json& greeting() const { return greeting_; }
  [[nodiscard]] bool is_control() const { return greeting_.value("control", false); }
  // The file of the ICD loader in the process; a wrapper may bring its own.
  [[nodiscard]] std::optional<std::string> loader() const;
  layer::Remote& layer() { return layer_; }
  Process& process() { return process_; }
  int new_id() { return ++last_id_; }

  struct Shared {
    int id;
    std::set<std::string> operations;  // that made it
  };
  // What cases share, by name: the device, a context and built programs.
  std::map<std::string, Shared> shared;
  // The driver's handle for each id, where the layer saw it.
  std::map<int, std::uint64_t> addresses;
  // In generated sequences, the control that has been asked all the same.
  std::unique_ptr<Session> twin;

 private:
  Json parse(const std::string& line);

  Launch launch_;
  Scratch files_;
  layer::Remote layer_;
  Process process_;
  Json greeting_;
  int last_id_ = 0;
};

}  // namespace clcompat
