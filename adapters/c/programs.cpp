// Programs: creating, building, compiling and linking them.
#include "control.hpp"

namespace clcompat::adapter::control {
namespace {

// The logs of all devices, or none if they cannot be had: the failure to report is the build's own.
std::optional<std::string> build_log(cl_program program) {
  try {
    std::string log;
    for (auto* const device : ASK_LIST(cl_device_id, clGetProgramInfo, program, CL_PROGRAM_DEVICES)) {
      log += ASK_TEXT(clGetProgramBuildInfo, program, device, CL_PROGRAM_BUILD_LOG);
    }
    return log;
  } catch (const Failure&) {
    return std::nullopt;
  }
}

Failure build_failure(cl_int status, const char* routine, cl_program program) {
  Failure failure = status_failure(status, routine);
  if (program != nullptr) failure.log = build_log(program);
  return failure;
}

// Stores a program that this request made and built, or else releases it.
void store_built(const Request& request, cl_int status, const char* routine, cl_program program) {
  const Handle handle{Kind::program, program};
  if (status == CL_SUCCESS) return store(request, handle);
  const Failure failure = build_failure(status, routine, program);
  handle.discard();
  throw Failure(failure);
}

Handle program_from_source(const Request& request) {
  const auto pieces = request.in_form("pieces") ? request.lines("source") : std::vector{request.text("source")};
  std::vector<const char*> strings;
  std::vector<std::size_t> lengths;
  for (const auto& piece : pieces) {
    strings.push_back(piece.c_str());
    lengths.push_back(piece.size());
  }
  return CREATE(program, clCreateProgramWithSource, raw<cl_context>(request, "context"),
                static_cast<cl_uint>(strings.size()), strings.data(), lengths.data());
}

cl_int build(const Request& request, cl_program program) {
  const auto devices = raw_list<cl_device_id>(request, "devices");
  return clBuildProgram(program, devices.count(), devices.data(), request.joined("options").c_str(), nullptr, nullptr);
}

void create_program(const Request& request) { store(request, program_from_source(request)); }

void create_program_with_binary(const Request& request) {
  const auto devices = raw_list<cl_device_id>(request, "devices");
  const auto binaries = request.byte_strings("binaries");
  if (binaries.size() != devices.count()) throw BadRequest("each device needs one binary");
  std::vector<const unsigned char*> starts;
  std::vector<std::size_t> lengths;
  for (const auto& binary : binaries) {
    starts.push_back(binary.data());
    lengths.push_back(binary.size());
  }
  store(request, CREATE(program, clCreateProgramWithBinary, raw<cl_context>(request, "context"), devices.count(),
                        devices.data(), lengths.data(), starts.data(), nullptr));
}

void create_program_with_il(const Request& request) {
  const auto il = request.bytes("il");
  store(request, CREATE(program, clCreateProgramWithIL, raw<cl_context>(request, "context"), il.data(), il.size()));
}

void build_program(const Request& request) {
  auto* const program = raw<cl_program>(request, "program");
  const cl_int status = build(request, program);
  if (status != CL_SUCCESS) throw build_failure(status, "clBuildProgram", program);
}

void create_built_program(const Request& request) {
  auto* const program = static_cast<cl_program>(program_from_source(request).raw);
  store_built(request, build(request, program), "clBuildProgram", program);
}

void compile_program(const Request& request) {
  auto* const program = raw<cl_program>(request, "program");
  List<cl_program> headers;
  std::vector<std::string> names;
  for (const auto& header : request.parts("headers")) {
    headers.items.push_back(raw<cl_program>(header, "program"));
    names.push_back(header.text("name"));
  }
  std::vector<const char*> name_starts(names.size());
  for (std::size_t index = 0; index < names.size(); ++index) name_starts[index] = names[index].c_str();
  const cl_int status =
      clCompileProgram(program, 0, nullptr, request.joined("options").c_str(), headers.count(), headers.data(),
                       names.empty() ? nullptr : name_starts.data(), nullptr, nullptr);
  if (status != CL_SUCCESS) throw build_failure(status, "clCompileProgram", program);
}

void link_program(const Request& request) {
  const auto inputs = raw_list<cl_program>(request, "programs");
  cl_int status = CL_SUCCESS;
  auto* const program =
      clLinkProgram(raw<cl_context>(request, "context"), 0, nullptr, request.joined("options").c_str(), inputs.count(),
                    inputs.data(), nullptr, nullptr, &status);
  store_built(request, status, "clLinkProgram", program);
}

Value get_binaries(const Request& request) {
  auto* const program = raw<cl_program>(request, "program");
  const auto sizes = ASK_LIST(std::size_t, clGetProgramInfo, program, CL_PROGRAM_BINARY_SIZES);
  std::vector<Bytes> binaries(sizes.begin(), sizes.end());
  std::vector<unsigned char*> starts(sizes.size());
  for (std::size_t index = 0; index < sizes.size(); ++index) starts[index] = binaries[index].data();
  CALL(clGetProgramInfo, program, CL_PROGRAM_BINARIES, starts.size() * sizeof(unsigned char*), starts.data(), nullptr);
  return list_of(binaries);
}

}  // namespace

void offer_programs(Adapter& adapter) {
  adapter.offer("create_program", create_program, {"pieces"});
  adapter.offer("create_program_with_binary", create_program_with_binary);
  adapter.offer("create_program_with_il", create_program_with_il);
  adapter.offer("build_program", build_program);
  adapter.offer("create_built_program", create_built_program);
  adapter.offer("compile_program", compile_program);
  adapter.offer("link_program", link_program);
  adapter.offer("get_binaries", get_binaries);
}

}  // namespace clcompat::adapter::control
