// The driver's answers about its platform, device and kernels, lowered to the profile.
#include <algorithm>
#include <sstream>

#include "layer/driver.hpp"
#include "layer/pose/pose.hpp"
#include "layer/pose/profile.hpp"

namespace clcompat::layer {
namespace {

template <class T>
Bytes bytes_of(const std::vector<T>& items) {
  const auto* first = reinterpret_cast<const std::uint8_t*>(items.data());
  return {first, first + items.size() * sizeof(T)};
}

Bytes bytes_of(const std::string& text) { return {text.c_str(), text.c_str() + text.size() + 1}; }

// A number as wide as the driver's own answer.
Bytes number_like(const Answer& real, Word number) {
  if (real.bytes().size() == sizeof(cl_uint)) return bytes_of(std::vector{static_cast<cl_uint>(number)});
  return bytes_of(std::vector{number});
}

Bytes at_most(const Answer& real, Word limit) { return number_like(real, std::min(real.number(), limit)); }

int version_of_number(Word number) {
  return static_cast<int>(100 * CL_VERSION_MAJOR(number) + 10 * CL_VERSION_MINOR(number));
}

Bytes lowered_number(const Answer& real, int version) {
  if (version_of_number(real.number()) <= version) return real.bytes();
  return number_like(real, CL_MAKE_VERSION(version / 100, version / 10 % 10, 0));
}

Bytes lowered_text(const Answer& real, int version) {
  auto text = real.text();
  if (version_in(text) <= version) return real.bytes();
  return bytes_of(text.replace(text.find_first_of("0123456789"), 3, version_text(version)));
}

// An extension or OpenCL C feature, by part of its name, and what it cannot exist without.
struct Dependency {
  std::string_view part;
  int since;
  Feature feature;
};

constexpr Dependency dependencies[] = {
    {"image", 100, Feature::images},
    {"_image2d_from_buffer", 120, Feature::images},
    {"_depth_images", 120, Feature::images},
    {"_mipmap_image", 200, Feature::images},
    {"_srgb_image_writes", 200, Feature::images},
    {"svm", 120, Feature::svm},
    {"_shared_virtual_memory", 120, Feature::svm},
    {"_unified_shared_memory", 200, Feature::svm},
    {"_pipes", 200, Feature::pipes},
    {"_device_enqueue", 200, Feature::device_enqueue},
    {"_il_program", 200, Feature::il},
    {"spirv", 200, Feature::il},
    {"subgroup", 200, Feature::sub_groups},
    {"_device_fission", 110, Feature::partitioning},
    {"_non_uniform_work_group", 200, Feature::non_uniform_groups},
    {"_program_scope_global_variables", 200, Feature::program_scope_globals},
    {"_generic_address_space", 200, Feature::generic_address_space},
    {"_work_group_collective_functions", 200, Feature::work_group_collectives},
    {"__opencl_c_atomic_", 200, Feature::full_atomics},
    {"cl_khr_spir", 120, Feature::none},
    {"_command_buffer", 120, Feature::none},
    {"cl_khr_create_command_queue", 200, Feature::none},
    {"cl_khr_extended_versioning", 300, Feature::none},
};

bool is_withheld(std::string_view name, int version) {
  return std::ranges::any_of(dependencies, [&](const Dependency& needs) {
    return name.find(needs.part) != std::string_view::npos && (needs.since > version || profile().lacks(needs.feature));
  });
}

Bytes remaining_names(const Answer& real, int version) {
  std::istringstream names(real.text());
  std::string kept;
  for (std::string name; names >> name;) {
    if (!is_withheld(name, version)) kept += (kept.empty() ? "" : " ") + name;
  }
  return bytes_of(kept);
}

template <class Predicate>
Bytes without_entries(const Answer& real, Predicate withheld) {
  auto entries = real.list<cl_name_version>();
  std::erase_if(entries, withheld);
  return bytes_of(entries);
}

Bytes remaining_entries(const Answer& real, int version) {
  return without_entries(real, [&](const cl_name_version& entry) { return is_withheld(entry.name, version); });
}

// The answer is zero without the feature.
constexpr std::pair<Word, Feature> feature_queries[] = {
#include "opencl/feature_queries.def"
};

Bytes lowered_item_sizes(const Answer& real) {
  auto sizes = real.list();
  for (std::size_t at = 0; at < sizes.size(); ++at) {
    sizes[at] = std::min(sizes[at], at < 3 ? profile().item_sizes.at(at) : profile().group_size);
  }
  return bytes_of(sizes);
}

Bytes only_bits_without(Feature feature, const Answer& real, Word bits) {
  return profile().lacks(feature) ? number_like(real, real.number() & bits) : real.bytes();
}

std::optional<Bytes> lowered(Word query, const Answer& real) {
  const Profile& posed = profile();
  constexpr Word least_atomics = CL_DEVICE_ATOMIC_ORDER_RELAXED | CL_DEVICE_ATOMIC_SCOPE_WORK_GROUP;
  for (const auto& [code, feature] : feature_queries) {
    if (code == query && posed.lacks(feature)) return number_like(real, 0);
  }
  switch (query) {
    case CL_PLATFORM_VERSION:
      return lowered_text(real, posed.platform_version);
    case CL_PLATFORM_NUMERIC_VERSION:
      return lowered_number(real, posed.platform_version);
    case CL_PLATFORM_EXTENSIONS:
      return remaining_names(real, posed.platform_version);
    case CL_PLATFORM_EXTENSIONS_WITH_VERSION:
      return remaining_entries(real, posed.platform_version);
    case CL_DEVICE_VERSION:
      return lowered_text(real, posed.device_version);
    case CL_DEVICE_NUMERIC_VERSION:
      return lowered_number(real, posed.device_version);
    case CL_DEVICE_EXTENSIONS:
      return remaining_names(real, posed.device_version);
    case CL_DEVICE_EXTENSIONS_WITH_VERSION:
    case CL_DEVICE_OPENCL_C_FEATURES:
      return remaining_entries(real, posed.device_version);
    case CL_DEVICE_OPENCL_C_VERSION:
      return lowered_text(real, std::min(posed.language_version(), posed.lacks_language(200) ? 120 : any_version));
    case CL_DEVICE_OPENCL_C_ALL_VERSIONS:
      return without_entries(
          real, [&](const cl_name_version& entry) { return posed.lacks_language(version_of_number(entry.version)); });
    case CL_DEVICE_IL_VERSION:
      return posed.lacks(Feature::il) ? bytes_of(std::string()) : real.bytes();
    case CL_DEVICE_ILS_WITH_VERSION:
      return posed.lacks(Feature::il) ? Bytes() : real.bytes();
    case CL_DEVICE_EXECUTION_CAPABILITIES:
      return only_bits_without(Feature::native_kernels, real, CL_EXEC_KERNEL);
    case CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES:
      return only_bits_without(Feature::full_atomics, real, least_atomics);
    case CL_DEVICE_ATOMIC_FENCE_CAPABILITIES:
      return only_bits_without(Feature::full_atomics, real, least_atomics | CL_DEVICE_ATOMIC_ORDER_ACQ_REL);
    case CL_DEVICE_TYPE:
      return posed.gpu ? number_like(real, CL_DEVICE_TYPE_GPU) : real.bytes();
    case CL_DEVICE_MAX_WORK_GROUP_SIZE:
    case CL_DEVICE_PREFERRED_WORK_GROUP_SIZE_MULTIPLE:
      return at_most(real, posed.group_size);
    case CL_DEVICE_MAX_WORK_ITEM_SIZES:
      return lowered_item_sizes(real);
    case CL_KERNEL_WORK_GROUP_SIZE:
    case CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE:
      return at_most(real, posed.kernel_group_size);
    case CL_DEVICE_LOCAL_MEM_SIZE:
      return at_most(real, posed.local_memory);
    case CL_DEVICE_LOCAL_MEM_TYPE:
      return posed.dedicated_local_memory ? number_like(real, CL_LOCAL) : real.bytes();
    case CL_DEVICE_MAX_MEM_ALLOC_SIZE:
    case CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE:
      return at_most(real, posed.allocation);
    case CL_DEVICE_GLOBAL_MEM_SIZE:
      // Programs count on being able to allocate a quarter of it at once.
      return at_most(real, 4 * std::min(posed.allocation, unlimited / 4));
    default:
      return std::nullopt;
  }
}

}  // namespace

std::optional<Bytes> posed_answer(const Invocation& query) {
  const Answer real(query.entry.function, std::span(query.arguments).first(query.entry.answer_at - 1));
  return real ? lowered(query.get("param_name"), real) : std::nullopt;
}

}  // namespace clcompat::layer
