// The adapter for opencl.hpp, the Khronos C++ bindings.
#include <cstdlib>

#include "protocol/header_check.hpp"
#include "wrapper.hpp"

namespace clcompat::adapter::clhpp {
namespace {

#ifdef CL_HPP_ENABLE_EXCEPTIONS
Failure describe_exception() {
  try {
    throw;
  } catch (const cl::Error& error) {
    Failure failure = failure_from(error);
    failure.code = error.err();
    if (failure.message.starts_with("cl")) failure.routine = failure.message;
    if (const auto* build_error = dynamic_cast<const cl::BuildError*>(&error)) {
      failure.log = "";
      failure.log_entries = build_error->getBuildLog().size();
      for (const auto& [device, log] : build_error->getBuildLog()) *failure.log += log;
    }
    return failure;
  }
}
#else
constexpr Adapter::Describe describe_exception = nullptr;
#endif

void compile_header(const Request& request) {
  std::vector<std::string> macros{"CL_HPP_TARGET_OPENCL_VERSION=" + std::to_string(request.number("target"))};
  if (request.has("minimum")) {
    macros.push_back("CL_HPP_MINIMUM_OPENCL_VERSION=" + std::to_string(request.number("minimum")));
  } else if (request.number("target") < 200) {
    throw Unsupported{"a target below the default minimum, 200, needs a minimum too"};
  }
  const char* setting = std::getenv("C_HEADER_MACRO");
  if (setting != nullptr && *setting != '\0') macros.emplace_back(setting);
  check_header("CL/opencl.hpp", macros);
}

}  // namespace
}  // namespace clcompat::adapter::clhpp

int main() {
  using namespace clcompat::adapter;
  Adapter adapter(CLCOMPAT_VARIANT, header_version(), clhpp::describe_exception);
  clhpp::offer_devices(adapter);
  clhpp::offer_handles(adapter);
  clhpp::offer_queries(adapter);
  clhpp::offer_buffers(adapter);
  clhpp::offer_programs(adapter);
  clhpp::offer_kernels(adapter);
  clhpp::offer_events(adapter);
  clhpp::offer_images(adapter);
  clhpp::offer_svm(adapter);
  adapter.offer("compile_header", clhpp::compile_header);
  adapter.lack({"describe_loader", "reduce", "scan", "sort", "transpose"});
  adapter.lack_forms({"list_devices/all_platforms",
                      "release/explicit",
                      "create_buffer/typed",
                      "create_sub_buffer/slice",
                      "create_sub_buffer/slice_from_end",
                      "create_sub_buffer/typed",
                      "write_buffer/temporary",
                      "copy_buffer/whole",
                      "copy_buffer/shorter",
                      "fill_buffer/range",
                      "map_buffer/typed",
                      "build_program/list",
                      "build_program/mixed_list",
                      "build_program/wrong_type",
                      "build_program/uncached",
                      "create_built_program/cached",
                      "compile_program/list",
                      "create_kernel/member",
                      "launch/in_groups",
                      "launch/one_dimension",
                      "wait/copied_list"});
  return adapter.serve();
}
