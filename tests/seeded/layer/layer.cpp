// A loader layer that plants the fault named by SEEDED_FAULT. In front of the control, it makes a faulty wrapper.
#include <CL/cl_layer.h>

#include "fault.hpp"

namespace {

std::map<std::string, void (*)()>& faults() {
  static std::map<std::string, void (*)()> by_name;
  return by_name;
}

std::string& listing() {
  static std::string lines;
  return lines;
}

}  // namespace

bool add_fault(const char* file, const char* name, const char* says, void (*plant)()) {
  listing() += std::string(file) + "\t" + name + "\t" + says + "\n";
  return faults().emplace(name, plant).second;
}

extern "C" const char* list_faults() { return listing().c_str(); }

cl_int clGetLayerInfo(cl_layer_info name, std::size_t /*size*/, void* answer, std::size_t* needed) {
  if (name != CL_LAYER_API_VERSION) return CL_INVALID_VALUE;
  if (answer != nullptr) *static_cast<cl_layer_api_version*>(answer) = CL_LAYER_API_VERSION_100;
  if (needed != nullptr) *needed = sizeof(cl_layer_api_version);
  return CL_SUCCESS;
}

cl_int clInitLayer(cl_uint entries, const cl_icd_dispatch* target, cl_uint* our_entries, const cl_icd_dispatch** ours) {
  *our_entries = std::min<cl_uint>(entries, sizeof driver / sizeof(void*));
  std::memcpy(&driver, target, *our_entries * sizeof(void*));
  wrapper = driver;
  if (const char* name = std::getenv("SEEDED_FAULT"); name != nullptr && *name != '\0') faults().at(name)();
  *ours = &wrapper;
  return CL_SUCCESS;
}
