#include "api/target.hpp"

#include <fmt/format.h>

#include <fstream>
#include <map>
#include <memory>
#include <stdexcept>

#include "opencl/queries.hpp"

namespace clcompat {
namespace {

constexpr int platform_id = 1;
constexpr int device_id = 2;

Place opened_place;

// Null where the driver refuses.
Json ask(Session& control, Json request) {
  request["form"] = "default";
  return control.exchange(request).value("value", Json());
}

Json ask_info(Session& control, int object, cl_uint code) {
  const auto& query = *find_query(code);
  return ask(control, {{"op", "get_info"},
                       {"object", object},
                       {"function", query.function},
                       {"name", query.name},
                       {"code", code},
                       {"type", query.type}});
}

void open_target(Session& control) {
  const auto platforms = ask(control, {{"op", "list_platforms"}});
  for (int skip = 0; const auto platform = find_name(platforms, options().platform, skip); ++skip) {
    if (skip > 0) ask(control, {{"op", "release"}, {"object", platform_id}});
    ask(control, {{"op", "open_platform"}, {"id", platform_id}, {"index", *platform}});
    const auto devices =
        ask(control, {{"op", "list_devices"}, {"platform", platform_id}, {"type", CL_DEVICE_TYPE_ALL}});
    if (const auto index = find_name(devices, options().device, options().device_index)) {
      ask(control, {{"op", "open_device"}, {"id", device_id}, {"platform", platform_id}, {"index", *index}});
      opened_place = {*platform, *index};
      return;
    }
  }
  throw std::runtime_error(
      fmt::format("found no OpenCL device '{}' on a platform '{}'", options().device, options().platform));
}

Session& control_at_target() {
  cache_folder();  // made first, so that it outlasts the session
  static std::unique_ptr<Session> control;
  if (!control || !control->process().alive()) {
    auto started = std::make_unique<Session>(Launch{{options().control()}, {}, std::nullopt});
    open_target(*started);
    control = std::move(started);
  }
  return *control;
}

Device read_device(const std::optional<std::string>& profile) {
  auto& control = control_at_target();
  control.pose(profile);
  if (profile && !control.layer().active()) throw Skipped{Lack::loader, "the ICD loader ignores layers"};
  std::map<cl_uint, Json> answers;
  for (const auto code : Device::platform_queries) answers[code] = ask_info(control, platform_id, code);
  for (const auto code : Device::device_queries) answers[code] = ask_info(control, device_id, code);
  return Device(std::move(answers));
}

// A profile only takes away, so the real device must be at least as new.
void require_able_to_pose(const Device& real, const std::string& profile) {
  const auto wanted = Json::parse(std::ifstream(options().profile(profile)));
  if (version_in(wanted.value("platform_version", "1.0")) > real.platform_version() ||
      version_in(wanted.value("device_version", "1.0")) > real.version()) {
    throw Skipped{Lack::device, "the device is too old to pose as " + profile};
  }
}

}  // namespace

const Device& target_device(const std::optional<std::string>& profile) {
  static std::map<std::optional<std::string>, Device> devices;
  if (!devices.contains(profile)) {
    if (profile) require_able_to_pose(target_device(std::nullopt), *profile);
    devices.emplace(profile, read_device(profile));
  }
  return devices.at(profile);
}

Place target_place() {
  target_device(std::nullopt);
  return opened_place;
}

std::optional<int> find_name(const Json& names, const std::string& wanted, int skip) {
  // Drivers pad names and wrappers trim them; what follows a NUL is for a case to judge.
  const auto plain = [](const std::string& name) {
    const auto text = name.substr(0, name.find('\0'));
    const auto first = text.find_first_not_of(' ');
    return first == std::string::npos ? "" : text.substr(first, text.find_last_not_of(' ') + 1 - first);
  };
  std::vector<int> equal;
  std::vector<int> holding;
  for (int index = 0; index < static_cast<int>(names.size()); ++index) {
    const auto name = plain(names.at(index));
    if (name == plain(wanted)) equal.push_back(index);
    if (name.find(plain(wanted)) != std::string::npos) holding.push_back(index);
  }
  const auto& found = equal.empty() ? holding : equal;
  if (skip >= static_cast<int>(found.size())) return std::nullopt;
  return found[skip];
}

}  // namespace clcompat
