// What the device under test says of itself, through the control and under the case's profile.
#pragma once

#include <CL/cl.h>

#include <array>
#include <map>
#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "opencl/versions.hpp"

namespace clcompat {

using Json = nlohmann::json;
using Sizes = std::vector<std::size_t>;

class Device {
 public:
  static constexpr auto platform_queries =
      std::to_array<cl_uint>({CL_PLATFORM_NAME, CL_PLATFORM_VERSION, CL_PLATFORM_HOST_TIMER_RESOLUTION});
  // A case may read any of these with number() or text(). One that the device does not know is 0 or empty.
  static constexpr auto device_queries = std::to_array<cl_uint>({CL_DEVICE_NAME,
                                                                 CL_DEVICE_VERSION,
                                                                 CL_DEVICE_TYPE,
                                                                 CL_DEVICE_PROFILE,
                                                                 CL_DEVICE_EXTENSIONS,
                                                                 CL_DEVICE_OPENCL_C_VERSION,
                                                                 CL_DEVICE_OPENCL_C_ALL_VERSIONS,
                                                                 CL_DEVICE_MEM_BASE_ADDR_ALIGN,
                                                                 CL_DEVICE_MAX_MEM_ALLOC_SIZE,
                                                                 CL_DEVICE_MAX_WORK_GROUP_SIZE,
                                                                 CL_DEVICE_MAX_WORK_ITEM_SIZES,
                                                                 CL_DEVICE_LOCAL_MEM_SIZE,
                                                                 CL_DEVICE_ADDRESS_BITS,
                                                                 CL_DEVICE_ENDIAN_LITTLE,
                                                                 CL_DEVICE_SINGLE_FP_CONFIG,
                                                                 CL_DEVICE_IMAGE_SUPPORT,
                                                                 CL_DEVICE_IMAGE2D_MAX_WIDTH,
                                                                 CL_DEVICE_SVM_CAPABILITIES,
                                                                 CL_DEVICE_PIPE_SUPPORT,
                                                                 CL_DEVICE_IL_VERSION,
                                                                 CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT,
                                                                 CL_DEVICE_PARTITION_MAX_SUB_DEVICES,
                                                                 CL_DEVICE_PARTITION_PROPERTIES,
                                                                 CL_DEVICE_QUEUE_PROPERTIES});

  explicit Device(std::map<cl_uint, Json> answers) : answers_(std::move(answers)) {}

  [[nodiscard]] std::uint64_t number(cl_uint query) const;
  [[nodiscard]] std::string text(cl_uint query) const;

  [[nodiscard]] int version() const { return version_in(text(CL_DEVICE_VERSION)); }
  [[nodiscard]] int platform_version() const { return version_in(text(CL_PLATFORM_VERSION)); }
  [[nodiscard]] bool has_language(int version) const;
  [[nodiscard]] bool has_extension(const std::string& name) const;
  [[nodiscard]] bool splits_equally() const;
  [[nodiscard]] bool is_cpu() const { return (number(CL_DEVICE_TYPE) & CL_DEVICE_TYPE_CPU) != 0; }
  [[nodiscard]] std::size_t base_alignment_bytes() const { return number(CL_DEVICE_MEM_BASE_ADDR_ALIGN) / 8; }
  [[nodiscard]] std::size_t max_group_size() const { return number(CL_DEVICE_MAX_WORK_GROUP_SIZE); }
  [[nodiscard]] Sizes max_item_sizes() const;

 private:
  std::map<cl_uint, Json> answers_;
};

}  // namespace clcompat
