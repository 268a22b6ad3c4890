// Kernels, their arguments and their launches.
#include <boost/compute/memory/local_buffer.hpp>

#include "wrapper.hpp"

namespace clcompat::adapter::boost_compute {
namespace {

void create_kernel(const Request& request) {
  const auto& program = get<compute::program>(request, "program");
  const auto name = request.text("name");
  store(request, request.in_form("member") ? program.create_kernel(name) : compute::kernel(program, name));
}

void clone_kernel(const Request& request) { store(request, get<compute::kernel>(request, "kernel").clone()); }

void set_value(compute::kernel& kernel, std::size_t index, const std::string& type, const Bytes& value) {
#define AS(name) \
  if (type == #name) return kernel.set_arg(index, bytes_as<compute::name##_>(value))
  AS(char);
  AS(uchar);
  AS(short);
  AS(ushort);
  AS(int);
  AS(uint);
  AS(long);
  AS(ulong);
  AS(float);
  AS(double);
  AS(int2);
  AS(float4);
#undef AS
  kernel.set_arg(index, value.size(), value.data());
}

void set_argument(compute::kernel& kernel, std::size_t index, const Request& argument) {
  const auto set = [&](const auto& object) { kernel.set_arg(index, object); };
  if (argument.has("buffer") && argument.is_null("buffer")) return set(compute::buffer());
  if (argument.has("buffer")) {
    const Id id = argument.number("buffer");
    if (const auto* vector = find<Vector>(id)) return set(**vector);
    return visit<compute::buffer, compute::pipe>(id, set);
  }
  if (argument.has("image")) return visit<compute::image2d, compute::image3d>(argument.number("image"), set);
  if (argument.has("sampler")) return set(get<compute::image_sampler>(argument, "sampler"));
  if (argument.has("local")) return set(compute::local_buffer<std::uint8_t>(argument.number("local")));
  if (argument.has("svm"))
    return set(get<Allocation>(argument, "svm") + static_cast<std::ptrdiff_t>(argument.number_or_zero("offset")));
  set_value(kernel, index, argument.text("type"), argument.bytes("value"));
}

void set_arg(const Request& request) {
  set_argument(get<compute::kernel>(request, "kernel"), request.number("index"), request.part("arg"));
}

void launch(const Request& request) {
  auto& kernel = get<compute::kernel>(request, "kernel");
  const Ranges ranges(request);
  std::size_t index = 0;
  for (const auto& argument : request.parts("args")) set_argument(kernel, index++, argument);
  if (request.in_form("task")) return ENQUEUE(enqueue_task, kernel);
  if (request.in_form("one_dimension")) {
    if (ranges.global.size() != 1) throw Unsupported{"enqueue_1d_range_kernel() has one dimension"};
    const auto first_or_zero = [](const std::vector<std::size_t>& sizes) { return sizes.empty() ? 0 : sizes[0]; };
    return ENQUEUE(enqueue_1d_range_kernel, kernel, first_or_zero(ranges.offset), ranges.global[0],
                   first_or_zero(ranges.local));
  }
  ENQUEUE(enqueue_nd_range_kernel, kernel, ranges.global.size(), data_or_null(ranges.offset),
          data_or_null(ranges.global), data_or_null(ranges.local));
}

}  // namespace

void offer_kernels(Adapter& adapter) {
  adapter.offer("create_kernel", create_kernel, {"member"});
  adapter.offer("clone_kernel", clone_kernel);
  adapter.offer("set_arg", set_arg);
  adapter.offer("launch", launch, {"one_dimension", "task"});
}

}  // namespace clcompat::adapter::boost_compute
