// Programs: creating, building, compiling and linking them.
#include "wrapper.hpp"

namespace clcompat::adapter::clhpp {
namespace {

void create_program(const Request& request) {
  const auto& context = get<cl::Context>(request, "context");
  store(request, request.in_form("pieces") ? CHECKED(cl::Program, context, request.lines("source"))
                                           : CHECKED(cl::Program, context, request.text("source"), false));
}

void create_program_with_binary(const Request& request) {
  store(request, CHECKED(cl::Program, get<cl::Context>(request, "context"), get_all<cl::Device>(request, "devices"),
                         request.byte_strings("binaries"), nullptr));
}

void create_program_with_il(const Request& request) {
  const auto il = request.bytes("il");
  store(request,
        CHECKED(cl::Program, get<cl::Context>(request, "context"), std::vector<char>(il.begin(), il.end()), false));
}

void build_program(const Request& request) {
  const auto& program = get<cl::Program>(request, "program");
  const auto options = request.joined("options");
  if (!request.has("devices")) {
    check(program.build(options.c_str()));
  } else if (const auto ids = request.numbers("devices"); ids.size() == 1) {
    check(program.build(get<cl::Device>(ids[0]), options.c_str()));
  } else {
    check(program.build(get_all<cl::Device>(request, "devices"), options.c_str()));
  }
}

void create_built_program(const Request& request) {
  if (!request.texts("options").empty()) throw Unsupported{"a build at construction takes no options"};
  store(request, CHECKED(cl::Program, get<cl::Context>(request, "context"), request.text("source"), true));
}

// Only later releases take headers.
template <class Program>
cl_int compile_with_headers(const Program& program, const std::string& options, const std::vector<Request>& headers) {
  std::vector<cl::Program> sources;
  std::vector<std::string> names;
  if constexpr (requires { program.compile(options.c_str(), sources, names); }) {
    for (const auto& header : headers) {
      sources.push_back(get<cl::Program>(header, "program"));
      names.push_back(header.text("name"));
    }
    return program.compile(options.c_str(), sources, names);
  } else {
    throw Unsupported{"compile() takes no headers"};
  }
}

void compile_program(const Request& request) {
  const auto& program = get<cl::Program>(request, "program");
  const auto options = request.joined("options");
  const auto headers = request.parts("headers");
  check(headers.empty() ? program.compile(options.c_str()) : compile_with_headers(program, options, headers));
}

void link_program(const Request& request) {
  const auto options = request.joined("options");
  if (request.in_form("pair")) {
    const auto ids = request.numbers("programs", 2);
    store(request, CHECKED(cl::linkProgram, get<cl::Program>(ids[0]), get<cl::Program>(ids[1]), options.c_str(),
                           nullptr, nullptr));
    return;
  }
  if (request.numbers("programs").empty()) throw Unsupported{"linkProgram takes its context from the first program"};
  store(request,
        CHECKED(cl::linkProgram, get_all<cl::Program>(request, "programs"), options.c_str(), nullptr, nullptr));
}

Value get_binaries(const Request& request) {
  return list_of(CHECKED(get<cl::Program>(request, "program").getInfo<CL_PROGRAM_BINARIES>));
}

}  // namespace

void offer_programs(Adapter& adapter) {
  adapter.offer("create_program", create_program, {"pieces"});
  adapter.offer("create_program_with_binary", create_program_with_binary);
  adapter.offer("create_program_with_il", create_program_with_il);
  adapter.offer("build_program", build_program);
  adapter.offer("create_built_program", create_built_program);
  adapter.offer("compile_program", compile_program);
  adapter.offer("link_program", link_program, {"pair"});
  adapter.offer("get_binaries", get_binaries);
}

}  // namespace clcompat::adapter::clhpp
