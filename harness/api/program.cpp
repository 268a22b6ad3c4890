// Programs, kernels and their arguments.
#include <algorithm>

#include "api/fixtures.hpp"
#include "api/request.hpp"

namespace clcompat {

Program Context::program(const std::string& source) const {
  return {make("create_program", {{"context", id()}, {"source", source}})};
}

Program Context::built_program(const std::string& source, const BuildOptions& options) const {
  return {make("create_built_program", {{"context", id()}, {"source", source}, {"options", options}})};
}

Program Context::program_from_binaries(const std::vector<Object>& devices, const std::vector<Bytes>& binaries) const {
  Json request{{"context", id()}, {"devices", devices}, {"binaries", Json::array()}};
  for (const auto& binary : binaries) request["binaries"].push_back(to_hex(binary));
  return {make("create_program_with_binary", request)};
}

Program Context::program_from_il(const Bytes& il) const {
  return {make("create_program_with_il", {{"context", id()}, {"il", to_hex(il)}})};
}

Program Context::link(const std::vector<Program>& programs, const BuildOptions& options) const {
  return {make("link_program", {{"context", id()}, {"programs", programs}, {"options", options}})};
}

Json Program::build(const BuildOptions& options, const std::vector<Object>& devices) const {
  Json request{{"program", id()}, {"options", options}};
  if (!devices.empty()) request["devices"] = devices;
  return perform("build_program", request);
}

void Program::compile(const BuildOptions& options, const std::vector<Header>& headers) const {
  Json request{{"program", id()}, {"options", options}, {"headers", Json::array()}};
  for (const auto& header : headers)
    request["headers"].push_back({{"name", header.name}, {"program", header.program.id()}});
  perform("compile_program", request);
}

Kernel Program::kernel(const std::string& name) const {
  return {make("create_kernel", {{"program", id()}, {"name", name}})};
}

std::vector<std::string> Program::kernel_names() const { return perform("create_kernels", {{"program", id()}}); }

std::vector<Bytes> Program::binaries() const {
  std::vector<Bytes> result;
  for (const auto& binary : perform("get_binaries", {{"program", id()}}))
    result.push_back(from_hex(binary.get<std::string>()));
  return result;
}

void Kernel::set_arg(int index, const Arg& arg) const {
  perform("set_arg", {{"kernel", id()}, {"index", index}, {"arg", arg.description}});
}

Kernel Kernel::clone() const { return {make("clone_kernel", {{"kernel", id()}})}; }

std::size_t Kernel::largest_group() const {
  return std::min<std::size_t>(number(CL_KERNEL_WORK_GROUP_SIZE), device().max_item_sizes().front());
}

Arg::Arg(const Buffer& buffer) : description{{"buffer", buffer.id()}}, object(buffer) {}
Arg::Arg(const Image& image) : description{{"image", image.id()}}, object(image) {}
Arg::Arg(const Sampler& sampler) : description{{"sampler", sampler.id()}}, object(sampler) {}
Arg::Arg(const Svm& memory, std::size_t offset)
    : description{{"svm", memory.id()}, {"offset", offset}}, object(memory) {}
Arg::Arg(const char* type, const Bytes& value) : description{{"value", to_hex(value)}, {"type", type}} {}

Arg Arg::local(std::size_t size) {
  Arg arg;
  arg.description["local"] = size;
  return arg;
}

Arg Arg::null_buffer() {
  Arg arg;
  arg.description["buffer"] = nullptr;
  return arg;
}

}  // namespace clcompat
