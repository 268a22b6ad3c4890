// Programs: creating, building, compiling and linking them.
#include <boost/compute/utility/program_cache.hpp>

#include "wrapper.hpp"

namespace clcompat::adapter::boost_compute {
namespace {

void create_program(const Request& request) {
  const auto& context = get<compute::context>(request, "context");
  store(request, request.in_form("pieces") ? compute::program::create_with_source(request.lines("source"), context)
                                           : compute::program::create_with_source(request.text("source"), context));
}

void create_program_with_binary(const Request& request) {
  const auto& context = get<compute::context>(request, "context");
  if (get_all<compute::device>(request, "devices") != std::vector{context.get_device()}) {
    throw Unsupported{"create_with_binary() serves the context's first device alone"};
  }
  store(request, compute::program::create_with_binary(request.byte_strings("binaries").at(0), context));
}

void create_program_with_il(const Request& request) {
  store(request, compute::program::create_with_il(request.bytes("il"), get<compute::context>(request, "context")));
}

void build_program(const Request& request) {
  auto& program = get<compute::program>(request, "program");
  if (request.has("devices") && get_all<compute::device>(request, "devices") != program.get_devices()) {
    throw Unsupported{"build() takes no devices"};
  }
  program.build(request.joined("options"));
}

void create_built_program(const Request& request) {
  const auto& context = get<compute::context>(request, "context");
  const auto source = request.text("source");
  const auto options = request.joined("options");
  store(request, request.in_form("cached")
                     ? compute::program_cache::get_global_cache(context)->get_or_build(source, options, source, context)
                     : compute::program::build_with_source(source, context, options));
}

void compile_program(const Request& request) {
  std::vector<std::pair<std::string, compute::program>> headers;
  for (const auto& header : request.parts("headers")) {
    headers.emplace_back(header.text("name"), get<compute::program>(header, "program"));
  }
  get<compute::program>(request, "program").compile(request.joined("options"), headers);
}

void link_program(const Request& request) {
  store(request, compute::program::link(get_all<compute::program>(request, "programs"),
                                        get<compute::context>(request, "context"), request.joined("options")));
}

Value get_binaries(const Request& request) {
  const auto& program = get<compute::program>(request, "program");
  if (program.get_info<CL_PROGRAM_NUM_DEVICES>() > 1) throw Unsupported{"binary() serves a program with one device"};
  return list_of(std::vector<Bytes>{program.binary()});
}

}  // namespace

void offer_programs(Adapter& adapter) {
  adapter.offer("create_program", create_program, {"pieces"});
  adapter.offer("create_program_with_binary", create_program_with_binary);
  adapter.offer("create_program_with_il", create_program_with_il);
  adapter.offer("build_program", build_program);
  adapter.offer("create_built_program", create_built_program, {"cached"});
  adapter.offer("compile_program", compile_program);
  adapter.offer("link_program", link_program);
  adapter.offer("get_binaries", get_binaries);
}

}  // namespace clcompat::adapter::boost_compute
