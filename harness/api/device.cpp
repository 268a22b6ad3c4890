#include "api/device.hpp"

#include <algorithm>

namespace clcompat {

std::uint64_t Device::number(cl_uint query) const {
  const auto& answer = answers_.at(query);
  if (answer.is_number()) return answer;
  return answer == true ? 1 : 0;
}

std::string Device::text(cl_uint query) const {
  const auto& answer = answers_.at(query);
  return answer.is_null() ? "" : answer.get<std::string>();
}

bool Device::has_language(int version) const {
  const auto& listed = answers_.at(CL_DEVICE_OPENCL_C_ALL_VERSIONS);
  if (this->version() < 300) return version <= std::max(100, version_in(text(CL_DEVICE_OPENCL_C_VERSION)));
  return std::any_of(listed.begin(), listed.end(), [&](const Json& entry) {
    const cl_version packed = entry.at(1);
    return static_cast<int>(100 * CL_VERSION_MAJOR(packed) + 10 * CL_VERSION_MINOR(packed)) == version;
  });
}

bool Device::has_extension(const std::string& name) const {
  return (" " + text(CL_DEVICE_EXTENSIONS) + " ").find(" " + name + " ") != std::string::npos;
}

bool Device::splits_equally() const {
  const auto& schemes = answers_.at(CL_DEVICE_PARTITION_PROPERTIES);
  return number(CL_DEVICE_PARTITION_MAX_SUB_DEVICES) > 1 &&
         std::count(schemes.begin(), schemes.end(), CL_DEVICE_PARTITION_EQUALLY) > 0;
}

Sizes Device::max_item_sizes() const { return answers_.at(CL_DEVICE_MAX_WORK_ITEM_SIZES); }

}  // namespace clcompat
