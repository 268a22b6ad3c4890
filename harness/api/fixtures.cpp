#include "api/fixtures.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <gtest/gtest.h>

#include <fstream>
#include <iterator>
#include <stdexcept>

#include "api/request.hpp"
#include "api/target.hpp"

namespace clcompat {
namespace {

Object shared_object(const std::string& name, const std::function<Object()>& maker) {
  return Object::borrowed(trial().shared(name, maker));
}

int position_of(const std::vector<std::string>& names, cl_uint name_query, int skip) {
  const auto name = device().text(name_query);
  if (const auto index = find_name(names, name, skip)) return *index;
  throw Failure{.operation = "finding the device",
                .type = "not listed",
                .message = fmt::format("the wrapper lists [{}], without {}", fmt::join(names, ", "), name)};
}

Object open_device_at(int index) {
  return make("open_device", {{"platform", platform_handle().id()}, {"index", index}});
}

// A case that is kept outside clcompat has an absolute path, and may have its kernels beside it.
std::filesystem::path kernel_file(const std::string& name) {
  const std::filesystem::path of_case = testing::UnitTest::GetInstance()->current_test_info()->file();
  const auto beside = of_case.parent_path() / (name + ".cl");
  return of_case.is_absolute() && exists(beside) ? beside : options().home / "kernels" / (name + ".cl");
}

}  // namespace

const Device& device() { return trial().device; }

Object platform_handle() { return shared_object("platform", open_platform); }
Object device_handle() { return shared_object("device", open_device); }
Context context() {
  return {shared_object("context", [] { return new_context(); })};
}

Program plainly_built(const Context& owner, const std::string& text, const BuildOptions& options) {
  Program program;
  with_form("create_program", "default", [&] { program = owner.program(text); });
  const bool has_cache = trial().session()->offers("build_program", "uncached");
  with_form("build_program", has_cache ? "uncached" : "default", [&] { program.build(options); });
  return program;
}

Program shared_program(const std::string& file, const BuildOptions& options) {
  const auto name = fmt::format("{} {}", kernel_file(file).string(), fmt::join(options, " "));
  return {shared_object(name, [&] { return plainly_built(context(), source(file), options); })};
}

Program shared_compiled(const std::string& file) {
  return {shared_object(kernel_file(file).string() + ".o", [&] {
    auto program = context().program(source(file));
    program.compile();
    return program;
  })};
}

Object second_device() {
  return shared_object("second device", [] {
    if (list_devices(CL_DEVICE_TYPE_ALL).size() < 2) skip(Lack::device, "the platform has no second device");
    return open_device_at(device_position() == 0 ? 1 : 0);
  });
}

Queue queue() {
  auto& own = trial().queue;
  if (!own) with_form("create_queue", "default", [&] { own = context().queue(); });
  return own.value_or(Queue{});
}

Kernel kernel(const std::string& file, const std::string& name) { return shared_program(file).kernel(name); }

Ints report_of(const Program& program, std::size_t count) {
  const auto out = context().output(count);
  const auto report = program.kernel("report");
  queue().launch(report, {out}, {{1}});
  return queue().read_ints(out);
}

std::vector<std::string> list_platforms() { return perform("list_platforms"); }

std::vector<std::string> list_devices(cl_device_type type) {
  return perform("list_devices", {{"platform", platform_handle().id()}, {"type", type}});
}

int platform_position() { return position_of(list_platforms(), CL_PLATFORM_NAME, 0); }
int device_position() { return position_of(list_devices(CL_DEVICE_TYPE_ALL), CL_DEVICE_NAME, options().device_index); }
Object open_platform() { return make("open_platform", {{"index", platform_position()}}); }
Object open_device() { return open_device_at(device_position()); }

Object split_device(std::size_t units) {
  return make("create_sub_devices", {{"device", device_handle().id()}, {"units", units}});
}

Context new_context() { return new_context({device_handle()}); }

Context new_context(const std::vector<Object>& devices) {
  Json request{{"platform", platform_handle().id()}, {"devices", devices}};
  if (form_of("create_context") == "from_type") request["type"] = CL_DEVICE_TYPE_ALL;
  return {make("create_context", request)};
}

void read_host_timer() { perform("host_timer", {{"device", device_handle().id()}}); }
void unload_compiler() { perform("unload_compiler", {{"platform", platform_handle().id()}}); }

void compile_header(int target, std::optional<int> minimum) {
  Json request{{"target", target}};
  if (minimum) request["minimum"] = *minimum;
  perform("compile_header", request);
}

std::string source(const std::string& file) {
  const auto path = kernel_file(file);
  std::ifstream stream(path);
  if (!stream) throw std::runtime_error("cannot read " + path.string());
  return {std::istreambuf_iterator<char>(stream), {}};
}

std::string write_file(const std::string& relative_path, const std::string& text) {
  auto& files = trial().files;
  const auto* test = testing::UnitTest::GetInstance()->current_test_info();
  const std::string_view group = test->test_suite_name();
  // The runner may have numbered the group, and drivers cache a build by its paths.
  if (!files) files.emplace(cache_folder() / "headers" / group.substr(0, group.find('#')) / test->name());
  const auto path = files->path() / relative_path;
  std::filesystem::create_directories(path.parent_path());
  if (!(std::ofstream(path) << text)) throw std::runtime_error("cannot write " + path.string());
  trial().add_step([&] { return Json{{"file", {{"path", path.string()}, {"text", text}}}}; });
  return path.parent_path();
}

void exit_adapter() { trial().exit_adapter(false); }

void restart_adapter() {
  trial().exit_adapter(true);
  device_handle();
}

}  // namespace clcompat
