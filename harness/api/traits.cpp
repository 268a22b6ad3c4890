#include "api/traits.hpp"

#include <fmt/format.h>

namespace clcompat {

Traits combine(const std::vector<Traits>& parts) {
  Traits all;
  const auto append = [](auto& list, const auto& more) { list.insert(list.end(), more.begin(), more.end()); };
  for (const auto& part : parts) {
    append(all.rules, part.rules);
    append(all.needs, part.needs);
    append(all.profiles, part.profiles);
    append(all.forms, part.forms);
    if (!part.operation.empty()) all.operation = part.operation;
    if (!part.form_left_out.empty()) all.form_left_out = part.form_left_out;
    if (part.scenario) all.scenario = part.scenario;
    all.profile_in_id |= part.profile_in_id;
    all.form_in_id |= part.form_in_id;
    all.wrapper_only |= part.wrapper_only;
    all.wrapper_kernels |= part.wrapper_kernels;
    all.fresh_process |= part.fresh_process;
    all.two_devices |= part.two_devices;
  }
  return all;
}

Need opencl(int version) {
  return {"OpenCL " + version_text(version), [=](const Device& device) { return device.version() >= version; }};
}

Need before_opencl(int version) {
  return {"the rules from before OpenCL " + version_text(version),
          [=](const Device& device) { return device.version() < version; }};
}

Need opencl_c(int version) {
  return {"OpenCL C " + version_text(version), [=](const Device& device) { return device.has_language(version); }};
}

Need need_called(const std::string& name) {
  static const std::map<std::string, Need> features{{"images", images},   {"svm", svm},
                                                    {"pipes", pipes},     {"host_timer", host_timer},
                                                    {"doubles", doubles}, {"sub_devices", sub_devices},
                                                    {"speed", speed},     {"out_of_order_queues", out_of_order_queues}};
  if (name.starts_with("opencl_")) return opencl(100 * (name.at(7) - '0') + 10 * (name.at(9) - '0'));
  if (name.starts_with("cl_")) return {name, [=](const Device& device) { return device.has_extension(name); }};
  return features.at(name);
}

Need groups_of(std::size_t size) {
  return {fmt::format("work-groups of {}", size),
          [=](const Device& device) { return device.max_group_size() >= size; }};
}

}  // namespace clcompat
