// What a case declares about itself: its rules, what it needs, and how it is multiplied.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "api/device.hpp"

namespace clcompat {

using Names = std::vector<std::string>;

struct Need {
  std::string what;
  std::function<bool(const Device&)> met_by;
};

struct Traits {
  Names rules{};
  std::vector<Need> needs{};
  Names profiles{};
  bool profile_in_id = false;
  std::string operation{};
  Names forms{};
  bool form_in_id = false;
  std::optional<std::string> scenario{};
  bool wrapper_only = false;
  bool wrapper_kernels = false;
  bool fresh_process = false;
  bool two_devices = false;
  std::string form_left_out{};  // of ids that were released before their case had several forms
};

Traits combine(const std::vector<Traits>& parts);

// Ids from spec/rules.toml. The first rule gives the case its level.
inline Traits rule(const std::string& id) { return {.rules = {id}}; }
inline Traits rules(const Names& ids) { return {.rules = ids}; }
inline Traits needs(const Need& need) { return {.needs = {need}}; }
inline Traits posing_as(const std::string& profile) { return {.profiles = {profile}}; }
inline Traits each_profile(const Names& profiles) { return {.profiles = profiles, .profile_in_id = true}; }
// The case does `operation` in this form, or runs once for each of these.
inline Traits in_form(const std::string& operation, const std::string& form) {
  return {.operation = operation, .forms = {form}};
}
inline Traits each_form(const std::string& operation, const Names& forms) {
  return {.operation = operation, .forms = forms, .form_in_id = true};
}
// Part of a named report from the field, which `clcompat run --scenario` selects.
inline Traits scenario(const std::string& name) { return {.scenario = name}; }
// Judges logic that plain C does not have, so the control skips it.
inline Traits wrapper_only() { return {.wrapper_only = true}; }
// Runs kernels that the wrapper wrote.
inline Traits wrapper_kernels() { return {.wrapper_only = true, .wrapper_kernels = true}; }
// Needs an adapter with empty caches, or leaves it unfit for other cases.
inline Traits fresh_process() { return {.fresh_process = true}; }
// Uses second_device().
inline Traits two_devices() { return {.two_devices = true}; }

Need opencl(int version);
Need before_opencl(int version);
Need opencl_c(int version);
Need groups_of(std::size_t size);

inline const Need opencl_1_1 = opencl(110);
inline const Need opencl_1_2 = opencl(120);
inline const Need opencl_2_0 = opencl(200);
inline const Need opencl_2_1 = opencl(210);
inline const Need opencl_3_0 = opencl(300);
inline const Need images{"images", [](const Device& device) { return device.number(CL_DEVICE_IMAGE_SUPPORT) != 0; }};
inline const Need svm{"shared virtual memory", [](const Device& device) {
                        return device.version() >= 200 && device.number(CL_DEVICE_SVM_CAPABILITIES) != 0;
                      }};
inline const Need pipes{"pipes", [](const Device& device) { return device.number(CL_DEVICE_PIPE_SUPPORT) != 0; }};
inline const Need host_timer{
    "a host timer", [](const Device& device) { return device.number(CL_PLATFORM_HOST_TIMER_RESOLUTION) != 0; }};
inline const Need doubles{"double precision", [](const Device& device) { return device.has_extension("cl_khr_fp64"); }};
inline const Need sub_devices{"equal partitions", [](const Device& device) { return device.splits_equally(); }};
inline const Need out_of_order_queues{
    "out-of-order queues", [](const Device& device) {
      return (device.number(CL_DEVICE_QUEUE_PROPERTIES) & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) != 0;
    }};
inline const Need full_profile{"the full profile",
                               [](const Device& device) { return device.text(CL_DEVICE_PROFILE) == "FULL_PROFILE"; }};
inline const Need speed{"the speed for this much work",
                        [](const Device& device) { return device.text(CL_PLATFORM_NAME) != "Oclgrind"; }};

// One of the above by its name, or an extension. Throws std::out_of_range.
Need need_called(const std::string& name);

}  // namespace clcompat
