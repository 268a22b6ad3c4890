// Kernels, their arguments and their launches.
#include <utility>

#include "wrapper.hpp"

// A KernelFunctor's parameter types are fixed when it is compiled, and a request's are not. This one type stands for
// them all: it holds what the wrapper's own handler made of the real argument.
struct FunctorArgument {
  std::size_t size = 0;
  clcompat::Bytes bytes;
};

template <>
struct cl::detail::KernelArgumentHandler<FunctorArgument, void> {
  static std::size_t size(const FunctorArgument& argument) { return argument.size; }
  static const void* ptr(const FunctorArgument& argument) { return clcompat::adapter::data_or_null(argument.bytes); }
};

namespace clcompat::adapter::clhpp {
namespace {

void create_kernel(const Request& request) {
  store(request, CHECKED(cl::Kernel, get<cl::Program>(request, "program"), request.text("name").c_str()));
}

Value create_kernels(const Request& request) {
  std::vector<cl::Kernel> kernels;
  check(get<cl::Program>(request, "program").createKernels(&kernels));
  return list_of(kernels, [](const cl::Kernel& kernel) { return CHECKED(kernel.getInfo<CL_KERNEL_FUNCTION_NAME>); });
}

void clone_kernel(const Request& request) { store(request, get<cl::Kernel>(request, "kernel").clone()); }

// Calls `use` with an argument that is an object or local memory, and says whether it was one.
template <class Use>
bool with_object_argument(const Request& argument, Use use) {
  if (argument.has("buffer") && argument.is_null("buffer")) {
    use(cl::Buffer());
  } else if (argument.has("buffer")) {
    visit<cl::Buffer, cl::Pipe>(argument.number("buffer"), use);
  } else if (argument.has("image")) {
    use(image_at(argument.number("image")));
  } else if (argument.has("sampler")) {
    use(get<cl::Sampler>(argument, "sampler"));
  } else if (argument.has("local")) {
    use(cl::Local(argument.number("local")));
  } else {
    return false;
  }
  return true;
}

cl_int set_value(cl::Kernel& kernel, cl_uint index, const std::string& type, const Bytes& value) {
#define AS(name) \
  if (type == #name) return kernel.setArg(index, bytes_as<cl_##name>(value))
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
  AS(float3);
  AS(float4);
#undef AS
  return kernel.setArg(index, value.size(), value.data());
}

void set_argument(cl::Kernel& kernel, cl_uint index, const Request& argument) {
  if (with_object_argument(argument, [&](const auto& object) { check(kernel.setArg(index, object)); })) return;
  check(argument.has("svm")
            ? kernel.setArg(index, get<Allocation>(argument, "svm").get() + argument.number_or_zero("offset"))
            : set_value(kernel, index, argument.text("type"), argument.bytes("value")));
}

void set_arg(const Request& request) {
  set_argument(get<cl::Kernel>(request, "kernel"), request.uint("index"), request.part("arg"));
}

cl::NDRange range_of(const std::vector<std::size_t>& sizes) {
  if (sizes.empty()) return cl::NullRange;
  if (sizes.size() == 1) return {sizes[0]};
  if (sizes.size() == 2) return {sizes[0], sizes[1]};
  if (sizes.size() == 3) return {sizes[0], sizes[1], sizes[2]};
  throw Unsupported{"an NDRange has at most three dimensions"};
}

FunctorArgument functor_argument(const Request& argument) {
  FunctorArgument result;
  const bool is_object = with_object_argument(argument, [&]<class T>(const T& object) {
    const auto* first =
        static_cast<const std::uint8_t*>(static_cast<const void*>(cl::detail::KernelArgumentHandler<T>::ptr(object)));
    result.size = cl::detail::KernelArgumentHandler<T>::size(object);
    if (first != nullptr) result.bytes.assign(first, first + result.size);
  });
  if (is_object) return result;
  if (argument.has("svm")) throw Unsupported{"an SVM pointer among a functor's arguments", "adapter"};
  return {argument.bytes("value").size(), argument.bytes("value")};
}

// Calls the functor that has as many parameters as there are arguments.
template <std::size_t... index>
cl::Event call_functor(const cl::Kernel& kernel, const cl::EnqueueArgs& launch,
                       const std::vector<FunctorArgument>& arguments) {
  constexpr std::size_t most_arguments = 8;
  if (arguments.size() == sizeof...(index)) {
    cl::KernelFunctor<decltype(arguments[index])...> functor(kernel);
    return checked([&](cl_int* status) { return functor(launch, arguments[index]..., *status); });
  }
  if constexpr (sizeof...(index) < most_arguments) {
    return call_functor<index..., sizeof...(index)>(kernel, launch, arguments);
  } else {
    throw Unsupported{"a functor with so many parameters", "adapter"};
  }
}

void launch_functor(const Request& request, const Ranges& ranges) {
  std::vector<FunctorArgument> arguments;
  for (const auto& argument : request.parts("args")) arguments.push_back(functor_argument(argument));
  const cl::EnqueueArgs launch(get<cl::CommandQueue>(request, "queue"), events_at(request, "wait"),
                               range_of(ranges.offset), range_of(ranges.global), range_of(ranges.local));
  cl::Event event = call_functor(get<cl::Kernel>(request, "kernel"), launch, arguments);
  if (request.has("event")) store(request.number("event"), std::move(event));
}

void launch(const Request& request) {
  const Ranges ranges(request);
  if (request.in_form("functor")) return launch_functor(request, ranges);
  auto& kernel = get<cl::Kernel>(request, "kernel");
  cl_uint index = 0;
  for (const auto& argument : request.parts("args")) set_argument(kernel, index++, argument);
  if (request.in_form("task")) return ENQUEUE(enqueueTask, kernel);
  ENQUEUE(enqueueNDRangeKernel, kernel, range_of(ranges.offset), range_of(ranges.global), range_of(ranges.local));
}

}  // namespace

void offer_kernels(Adapter& adapter) {
  adapter.offer("create_kernel", create_kernel);
  adapter.offer("create_kernels", create_kernels);
  adapter.offer("clone_kernel", clone_kernel);
  adapter.offer("set_arg", set_arg);
  adapter.offer("launch", launch, {"functor", "task"});
}

}  // namespace clcompat::adapter::clhpp
