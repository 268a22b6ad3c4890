// Shared virtual memory in containers and smart pointers.
#include "fixtures.hpp"

namespace checks {

CHECK(MapOfAVectorCoversItsBytes) {
  cl::Context::setDefault(context());
  cl::CommandQueue::setDefault(queue());
  cl::coarse_svm_vector<int> numbers(100, 7);
  queue().enqueueUnmapSVM(numbers);

  queue().enqueueMapSVM(numbers, CL_TRUE, CL_MAP_READ);

  expect_sent("clEnqueueSVMMap", "size", 100 * sizeof(int));
  expect("the last element", numbers.back(), 7);
}

}  // namespace checks
