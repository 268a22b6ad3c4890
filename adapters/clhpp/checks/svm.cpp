// Maps of shared virtual memory, and its way into kernels.

#include "oracles.hpp"

namespace checks {

// Of the map and the unmap, the point names the member or the free function. `size` is absent for a vector.
template <class Memory, class... Size>
void expect_map_and_unmap(Memory& memory, const void* start, std::size_t bytes, Size... size) {
  const bool free = point.at(0) == "free";
  const auto& used = free ? default_queue() : queue();
  Ordering unmap;
  Ordering map;

  free ? cl::enqueueUnmapSVM(memory, &unmap.before, &unmap.after)
       : used.enqueueUnmapSVM(memory, &unmap.before, &unmap.after);
  unmap.expect_kept("clEnqueueSVMUnmap", used);
  free ? cl::enqueueMapSVM(memory, CL_FALSE, CL_MAP_READ, size..., &map.before, &map.after)
       : used.enqueueMapSVM(memory, CL_FALSE, CL_MAP_READ, size..., &map.before, &map.after);
  map.expect_kept("clEnqueueSVMMap", used);

  expect_sent("clEnqueueSVMUnmap", "svm_ptr", address(start));
  expect_sent("clEnqueueSVMMap", "svm_ptr", address(start));
  expect_sent("clEnqueueSVMMap", "size", bytes);
  expect_sent("clEnqueueSVMMap", "flags", CL_MAP_READ);
  expect_sent("clEnqueueSVMMap", "blocking_map", CL_FALSE);
  expect_calls("clSVMAlloc", 1);
}

CHECK(MapOfAVectorCoversItsBytes) {
  default_queue();
  cl::coarse_svm_vector<int> numbers(100, 7);

  expect_map_and_unmap(numbers, numbers.data(), 100 * word);

  expect("the last element", numbers.back(), 7);
}

CHECK(MapOfARawPointerTakesBytes) {
  default_queue();
  cl::coarse_svm_vector<int> numbers(100, 7);
  int* start = numbers.data();

  expect_map_and_unmap(start, start, 10 * word, 10 * word);

  expect("the last mapped element", start[9], 7);
}

CHECK(MapOfASmartPointerTakesBytes) {
  default_queue();
  auto number = cl::allocate_svm<cl_long, cl::SVMTraitCoarse<>>(7);

  expect_map_and_unmap(number, number.get(), sizeof(cl_long), sizeof(cl_long));

  expect("the value", *number, 7);
}

CHECK(ShortMapBlocksForReadingAndWriting) {
  const auto& used = default_queue();
  std::vector<cl_long, cl::SVMAllocator<cl_long, cl::SVMTraitCoarse<>>> numbers(33, 7);

  expect("the status of unmapSVM", cl::unmapSVM(numbers), CL_SUCCESS);
  expect("the status of mapSVM", cl::mapSVM(numbers), CL_SUCCESS);

  expect_sent("clEnqueueSVMUnmap", "svm_ptr", address(numbers.data()));
  expect_sent("clEnqueueSVMMap", "svm_ptr", address(numbers.data()));
  expect_sent("clEnqueueSVMMap", "command_queue", address(used()));
  expect_sent("clEnqueueSVMMap", "size", 33 * sizeof(cl_long));
  expect_sent("clEnqueueSVMMap", "flags", CL_MAP_READ | CL_MAP_WRITE);
  expect_sent("clEnqueueSVMMap", "blocking_map", CL_TRUE);
  expect_calls("clEnqueueSVMMap", 2);
  expect_calls("clSVMAlloc", 1);
}

template <class Argument>
void add_five(Argument& numbers, std::size_t count) {
  cl::KernelFunctor<Argument&, cl_int>(shared_program(), "add")(cl::EnqueueArgs(cl::NDRange(count), cl::NDRange(1)),
                                                                numbers, 5)
      .wait();
}

CHECK(KernelChangesACoarseVector) {
  default_queue();
  cl::coarse_svm_vector<int> numbers{1, 2, 3, 4};
  int* inside = &numbers[1];
  cl::unmapSVM(numbers);

  add_five(numbers, 3);
  add_five(inside, 1);

  cl::mapSVM(numbers);
  expect_elements("the vector", Numbers(numbers.begin(), numbers.end()), {6, 12, 8, 4});
}

CHECK(KernelChangesASmartPointer) {
  default_queue();
  auto number = cl::allocate_svm<int, cl::SVMTraitCoarse<>>(2);
  cl::enqueueUnmapSVM(number);

  add_five(number, 1);

  cl::enqueueMapSVM(number, CL_TRUE, CL_MAP_READ, word);
  expect("the value", *number, 7);
}

template <class Vector>
void expect_shared_without_maps(cl_device_svm_capabilities capability, cl_svm_mem_flags flags) {
  device_needs((of_device<cl_device_svm_capabilities>(CL_DEVICE_SVM_CAPABILITIES) & capability) != 0, "such SVM");
  default_queue();
  Vector numbers{1, 2, 3};

  add_five(numbers, 2);

  expect_elements("the vector", Numbers(numbers.begin(), numbers.end()), {6, 7, 3});
  expect_sent("clSVMAlloc", "flags", CL_MEM_READ_WRITE | CL_MEM_SVM_FINE_GRAIN_BUFFER | flags);
  expect_calls("clEnqueueSVMMap", 0);
}

CHECK(FineVectorNeedsNoMap) {
  if (point.at(0) == "fine") expect_shared_without_maps<cl::fine_svm_vector<int>>(CL_DEVICE_SVM_FINE_GRAIN_BUFFER, 0);
  if (point.at(0) == "atomic")
    expect_shared_without_maps<cl::atomic_svm_vector<int>>(CL_DEVICE_SVM_ATOMICS, CL_MEM_SVM_ATOMICS);
}

CHECK(IndirectPointersAreAllDeclared) {
  default_queue();
  auto first = cl::allocate_svm<int, cl::SVMTraitCoarse<>>();
  auto second = cl::allocate_svm<int, cl::SVMTraitCoarse<>>();
  int* raw = second.get();
  cl::Kernel kernel(shared_program(), "add");
  cl::KernelFunctor<int*, cl_int> functor(kernel);
  const auto& form = point.at(0);

  if (form == "vector") kernel.setSVMPointers(std::vector<void*>{first.get(), raw});
  if (form == "array") kernel.setSVMPointers<2>(std::array<void*, 2>{first.get(), raw});
  if (form == "smart") kernel.setSVMPointers(first, second);
  if (form == "raw") kernel.setSVMPointers(first.get(), raw);
  if (form == "functor_vector") functor.setSVMPointers(std::vector<void*>{first.get(), raw});
  if (form == "functor_smart") functor.setSVMPointers(first, second);

  expect_sent("clSetKernelExecInfo", "kernel", address(kernel()));
  expect_sent("clSetKernelExecInfo", "param_name", CL_KERNEL_EXEC_INFO_SVM_PTRS);
  expect_sent("clSetKernelExecInfo", "param_value_size", 2 * sizeof(void*));
}

CHECK(KernelFollowsAnIndirectPointer) {
  default_queue();
  device_needs(of_device<cl_uint>(CL_DEVICE_ADDRESS_BITS) == 8 * sizeof(void*), "pointers of the host's size");
  const cl::Program program(context(), "kernel void follow(global ulong* link) { *(global int*)*link += 5; }");
  program.build();
  auto number = cl::allocate_svm<int, cl::SVMTraitCoarse<>>(2);
  auto link = cl::allocate_svm<cl_ulong, cl::SVMTraitCoarse<>>(address(number.get()));
  cl::enqueueUnmapSVM(number);
  cl::enqueueUnmapSVM(link);
  cl::KernelFunctor<decltype(link)&> follow(program, "follow");

  follow.setSVMPointers(number);
  follow(cl::EnqueueArgs(cl::NDRange(1)), link);

  cl::enqueueMapSVM(number, CL_TRUE, CL_MAP_READ, word);
  expect("the value", *number, 7);
}

CHECK(SystemMemoryCanBeRuledOut) {
  cl::Kernel kernel(shared_program(), "add");
  cl_bool off = CL_FALSE;

  const auto status = point.at(0) == "by_name" ? kernel.enableFineGrainedSystemSVM(false)
                                               : kernel.setExecInfo<CL_KERNEL_EXEC_INFO_SVM_FINE_GRAIN_SYSTEM>(off);

  expect("the status", status, CL_SUCCESS);
  expect_sent("clSetKernelExecInfo", "param_name", CL_KERNEL_EXEC_INFO_SVM_FINE_GRAIN_SYSTEM);
  expect_sent("clSetKernelExecInfo", "param_value_size", sizeof(cl_bool));
}

CHECK(FailedExecInfoNamesItsCall) {
  std::string text = "no exception";
  try {
    cl::Kernel(shared_program(), "add").enableFineGrainedSystemSVM(false);
  } catch (const cl::Error& error) {
    text = error.what();
  }

  expect("the error's text", text.find("clSetKernelExecInfo") == std::string::npos ? text : "the call's name",
         "the call's name");
}

}  // namespace checks
