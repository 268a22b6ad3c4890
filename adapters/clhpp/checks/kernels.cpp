// Kernels, functors and their launches.

#include "oracles.hpp"

namespace checks {

// The point's second word says which ranges follow `first`, which holds any queue and events.
template <class... First>
cl::EnqueueArgs with_ranges(First&... first) {
  const cl::NDRange offset(1);
  const cl::NDRange global(6);
  const cl::NDRange local(2);
  if (point.at(1) == "global") return cl::EnqueueArgs(first..., global);
  if (point.at(1) == "local") return cl::EnqueueArgs(first..., global, local);
  return cl::EnqueueArgs(first..., offset, global, local);
}

template <class... Queue>
void expect_launch(const cl::CommandQueue& used, Queue&... given) {
  const std::map<std::string, Numbers> expected{{"global", {0, 100, 200, 300, 400, 500, -1, -1}},
                                                {"local", {2, 102, 202, 302, 402, 502, -1, -1}},
                                                {"offset", {-1, 102, 202, 302, 402, 502, 602, -1}}};
  const auto out = buffer_of(Numbers(8, -1));
  Ordering order;
  order.before.resize(point_number(0));
  const auto events = order.before.size();
  const auto launch = events == 0   ? with_ranges(given...)
                      : events == 1 ? with_ranges(given..., order.before[0])
                                    : with_ranges(given..., order.before);

  order.after = cl::KernelFunctor<cl::Buffer, cl_int>(shared_program(), "place")(launch, out, point.at(1) != "global");

  order.expect_kept("clEnqueueNDRangeKernel", used);
  expect_elements("the output", contents(out), expected.at(point.at(1)));
}

CHECK(FunctorLaunchesOnTheDefaultQueue) { expect_launch(default_queue()); }

CHECK(FunctorLaunchesOnItsQueue) {
  default_queue();
  expect_launch(queue(), queue());
}

CHECK(FunctorGivesItsStatusAndKernel) {
  const cl::Kernel kernel(shared_program(), "add");
  cl::KernelFunctor<cl::Buffer, cl_int> add(kernel);
  const auto numbers = buffer_of({1, 2, 3});
  cl_int status = 1;

  add(cl::EnqueueArgs(queue(), cl::NDRange(2), cl::NDRange(1)), numbers, 10, status);
  add(cl::EnqueueArgs(queue(), cl::NDRange(1), cl::NDRange(1)), numbers, 100);

  expect("the status", status, CL_SUCCESS);
  expect_same("the kernel", add.getKernel()(), kernel());
  expect_elements("the numbers", contents(numbers), {111, 12, 3});
}

CHECK(FunctorWithoutParametersKeepsEarlierArguments) {
  cl::KernelFunctor<> add(shared_program(), "add");
  const auto numbers = buffer_of({1, 2});
  const cl_int amount = 10;
  add.getKernel().setArg(0, numbers);
  add.getKernel().setArg(1, sizeof amount, &amount);

  add(cl::EnqueueArgs(queue(), cl::NDRange(1), cl::NDRange(1)));

  expect_elements("the numbers", contents(numbers), {11, 2});
}

CHECK(FunctorOfAnUnknownKernelIsRefused) {
  expect_code("the code", CL_INVALID_KERNEL_NAME, [] { const cl::KernelFunctor<> absent(shared_program(), "absent"); });
}

CHECK(OldFunctorStillLaunches) {
  using Add = cl::compatibility::make_kernel<cl::Buffer, cl_int>;
  const auto numbers = buffer_of({1, 2});
  const cl::EnqueueArgs once(queue(), cl::NDRange(1), cl::NDRange(1));

  Add(shared_program(), "add")(once, numbers, 10);
  Add(cl::Kernel(shared_program(), "add"))(once, numbers, 100).wait();

  expect_elements("the numbers", contents(numbers), {111, 2});
}

CHECK(FunctorPassesEachKindOfArgument) {
  const cl::Program program(context(), R"(
    typedef struct { int first, second; } Pair;
    kernel void gather(global int* out, char small, int3 vector, Pair pair, local int* scratch, global int* none) {
      scratch[2] = small;
      out[0] = scratch[2], out[1] = vector.z, out[2] = pair.second, out[3] = none == 0;
    })");
  program.build();
  const auto out = buffer_of(Numbers(4));
  using Pair = std::array<cl_int, 2>;
  cl::KernelFunctor<cl::Buffer, cl_char, cl_int3, Pair, cl::LocalSpaceArg, cl::Buffer> gather(program, "gather");

  gather(cl::EnqueueArgs(queue(), cl::NDRange(1)), out, -3, cl_int3{{4, 5, 6}}, Pair{7, 8}, cl::Local(3 * word),
         cl::Buffer());

  expect_elements("the output", contents(out), {-3, 6, 8, 1});
}

CHECK(RangeTellsItsSizes) {
  using Sizes = std::vector<cl::size_type>;
  const auto sizes = [](const cl::NDRange& range) { return Sizes(range.get(), range.get() + range.dimensions()); };
  cl::NDRange changed(4, 5);
  changed.get()[1] = 9;

  expect_elements("of no dimension", sizes(cl::NullRange), {});
  expect_elements("of one", sizes(cl::NDRange(4)), {4});
  expect_elements("of two", sizes(changed), {4, 9});
  expect_elements("of three", sizes(cl::NDRange(4, 5, 6)), {4, 5, 6});
  expect("the bytes of two", changed.size(), 2 * sizeof(cl::size_type));
  expect("the conversion to a pointer", static_cast<const cl::size_type*>(changed)[1], 9);
}

CHECK(CloneKeepsItsOwnArguments) {
  cl::Kernel kernel(shared_program(), "add");
  const auto numbers = buffer_of({1, 2});
  kernel.setArg(0, numbers);
  kernel.setArg(1, 10);

  const auto clone = kernel.clone();
  kernel.setArg(1, 100);
  queue().enqueueNDRangeKernel(clone, cl::NullRange, cl::NDRange(1), cl::NDRange(1));

  expect_elements("the numbers", contents(numbers), {11, 2});
}

CHECK(TaskIsOneWorkItem) {
  cl::Kernel kernel(shared_program(), "add");
  const auto numbers = buffer_of({1, 2});
  kernel.setArg(0, numbers);
  kernel.setArg(1, 10);
  Ordering order;

  queue().enqueueTask(kernel, &order.before, &order.after);

  order.expect_kept("clEnqueueTask", queue());
  expect_elements("the numbers", contents(numbers), {11, 2});
}

CHECK(NativeKernelGetsItsBuffers) {
  const auto abilities = of_device<cl_device_exec_capabilities>(CL_DEVICE_EXECUTION_CAPABILITIES);
  device_needs((abilities & CL_EXEC_NATIVE_KERNEL) != 0, "native kernels");
  struct Block {
    void* source;
    void* target;
    cl_int amount;
  };
  const std::vector<cl::Memory> buffers{buffer_of({1}), buffer_of({0, 0})};
  Block block{buffers[0](), buffers[1](), 10};
  const std::vector<const void*> places{&block.source, &block.target};
  const auto add = [](void* copy) {
    const auto& [source, target, amount] = *static_cast<Block*>(copy);
    *static_cast<cl_int*>(target) = *static_cast<cl_int*>(source) + amount;
  };
  Ordering order;

  queue().enqueueNativeKernel(add, {&block, sizeof block}, &buffers, &places, &order.before, &order.after);

  order.expect_kept("clEnqueueNativeKernel", queue());
  expect_elements("the target", contents(buffers[1]), {11, 0});
}

CHECK(SubGroupAnswerIsTheDrivers) {
  device_needs(of_device<cl_uint>(CL_DEVICE_MAX_NUM_SUB_GROUPS) != 0, "sub-groups");
  const cl::Kernel kernel(shared_program(), "add");
  const Triple group{4, 2, 1};
  const auto plain = asked<std::size_t>(clGetKernelSubGroupInfo, kernel(), device()(),
                                        CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE, 2 * sizeof(std::size_t), group.data());

  const auto count = kernel.getSubGroupInfo<CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE>(device(), cl::NDRange(4, 2));

  expect_sent("clGetKernelSubGroupInfo", "input_value_size", 2 * sizeof(std::size_t));
  expect_that("the number of sub-groups", count == plain, "that of the C API");
}

}  // namespace checks
