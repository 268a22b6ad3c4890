#include "layer/pose/profile.hpp"

#include <algorithm>

#include "layer/driver.hpp"
#include "layer/settings_file.hpp"

namespace clcompat::layer {
namespace {

Profile current_profile;

int posed_version(const nlohmann::json& value) {
  one_of(value, {"1.0", "1.1", "1.2", "2.0", "2.1", "2.2", "3.0"});
  return version_in(value);
}

Word size_in(const nlohmann::json& value) {
  if (!value.is_number_unsigned() || value == 0) throw std::invalid_argument("must be a whole number above 0");
  return value;
}

// In the order of Feature, after `none`.
std::size_t feature_in(const nlohmann::json& value) {
  return 1 + one_of(value, {"images", "svm", "pipes", "device_enqueue", "il", "sub_groups", "timers", "native_kernels",
                            "partitioning", "non_uniform_groups", "program_scope_globals", "generic_address_space",
                            "work_group_collectives", "full_atomics", "opencl_c_2"});
}

void read_key(Profile& posed, const std::string& key, const nlohmann::json& value) {
  if (key == "platform_version") {
    posed.platform_version = posed_version(value);
  } else if (key == "device_version") {
    posed.device_version = posed_version(value);
  } else if (key == "device_type") {
    posed.gpu = one_of(value, {"gpu"}) == 0;
  } else if (key == "max_work_group_size") {
    posed.group_size = size_in(value);
  } else if (key == "max_work_item_sizes") {
    if (!value.is_array() || value.size() != 3) throw std::invalid_argument("must be a list of three sizes");
    posed.item_sizes = {size_in(value[0]), size_in(value[1]), size_in(value[2])};
  } else if (key == "kernel_work_group_size") {
    posed.kernel_group_size = size_in(value);
  } else if (key == "no_local_size") {
    posed.one_group = one_of(value, {"fit", "one_group"}) == 1;
  } else if (key == "local_memory_size") {
    posed.local_memory = size_in(value);
  } else if (key == "local_memory_type") {
    posed.dedicated_local_memory = one_of(value, {"dedicated"}) == 0;
  } else if (key == "max_allocation_size") {
    posed.allocation = size_in(value);
  } else if (key == "without") {
    if (!value.is_array()) throw std::invalid_argument("must be a list of features");
    for (const auto& name : value) posed.absent.set(feature_in(name));
  }
}

}  // namespace

Profile read_profile(const std::string& path) {
  return read_settings_file(path, [](const nlohmann::json& settings) {
    Profile posed;
    posed.posing = true;
    read_keys(settings,
              {"format", "description", "platform_version", "device_version", "device_type", "max_work_group_size",
               "max_work_item_sizes", "kernel_work_group_size", "no_local_size", "local_memory_size",
               "local_memory_type", "max_allocation_size", "without"},
              [&](const auto& key, const auto& value) { read_key(posed, key, value); });
    if (posed.device_version != any_version && posed.device_version > posed.platform_version) {
      throw std::runtime_error(R"("device_version" is above "platform_version")");
    }
    posed.device_version = std::min(posed.device_version, posed.platform_version);
    posed.kernel_group_size = std::min(posed.kernel_group_size, posed.group_size);
    for (Word& size : posed.item_sizes) size = std::min(size, posed.group_size);
    return posed;
  });
}

const Profile& profile() { return current_profile; }

void set_profile(const Profile& posed) { current_profile = posed; }

}  // namespace clcompat::layer
