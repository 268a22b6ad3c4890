// The adapter for Boost.Compute.
#include <boost/compute/exception.hpp>

#include "protocol/header_check.hpp"
#include "wrapper.hpp"

namespace clcompat::adapter::boost_compute {
namespace {

// Boost throws each exception inside a wrapping class of its own, so the type is named as a user would catch it.
Failure describe_exception() {
  try {
    throw;
  } catch (const compute::program_build_failure& error) {
    return {.type = "boost::compute::program_build_failure",
            .message = error.what(),
            .code = error.error_code(),
            .log = error.build_log()};
  } catch (const compute::opencl_error& error) {
    return {.type = "boost::compute::opencl_error", .message = error.what(), .code = error.error_code()};
  }
}

void compile_header(const Request& request) {
  if (request.has("minimum")) throw Unsupported{"there is no macro for a minimum version"};
  const auto target = request.number("target");
  const auto boost_spelling = target / 100 * 100 + target % 100 / 10;  // 102 for OpenCL 1.2
  check_header("boost/compute/core.hpp", {"CL_TARGET_OPENCL_VERSION=" + std::to_string(target),
                                          "BOOST_COMPUTE_MAX_CL_VERSION=" + std::to_string(boost_spelling)});
}

}  // namespace
}  // namespace clcompat::adapter::boost_compute

int main() {
  using namespace clcompat::adapter;
  Adapter adapter(CLCOMPAT_VARIANT, header_version(), boost_compute::describe_exception);
  boost_compute::offer_devices(adapter);
  boost_compute::offer_handles(adapter);
  boost_compute::offer_queries(adapter);
  boost_compute::offer_buffers(adapter);
  boost_compute::offer_transfers(adapter);
  boost_compute::offer_programs(adapter);
  boost_compute::offer_kernels(adapter);
  boost_compute::offer_events(adapter);
  boost_compute::offer_images(adapter);
  boost_compute::offer_svm(adapter);
  boost_compute::offer_algorithms(adapter);
  adapter.offer("compile_header", boost_compute::compile_header);
  adapter.lack({"describe_loader", "create_kernels", "transpose"});
  adapter.lack_forms({"create_context/from_type",
                      "create_queue/default_device",
                      "release/explicit",
                      "create_buffer/with_properties",
                      "create_sub_buffer/slice",
                      "create_sub_buffer/slice_from_end",
                      "create_sub_buffer/typed",
                      "write_buffer/temporary",
                      "copy_buffer/whole",
                      "copy_buffer/shorter",
                      "map_buffer/typed",
                      "build_program/list",
                      "build_program/mixed_list",
                      "build_program/wrong_type",
                      "build_program/uncached",
                      "compile_program/list",
                      "link_program/pair",
                      "launch/functor",
                      "launch/in_groups",
                      "svm_alloc/mapped",
                      "sort/bitonic"});
  return adapter.serve();
}
