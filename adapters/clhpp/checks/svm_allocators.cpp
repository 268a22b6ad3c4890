// SVMAllocator, and the containers and smart pointers that are built on it.
#include <concepts>
#include <limits>
#include <utility>

#include "oracles.hpp"

namespace checks {

template <class Value, class Trait = cl::SVMTraitCoarse<>>
using Allocator = cl::SVMAllocator<Value, Trait>;

// Counts the live objects, and tells how it was made.
struct Tracked {
  Tracked(int first, int second) : value(10 * first + second) { ++alive; }
  Tracked(const Tracked& other) : value(other.value), copied(true) { ++alive; }
  Tracked(Tracked&& other) noexcept : value(other.value) { ++alive; }
  ~Tracked() { --alive; }

  static inline int alive = 0;
  int value;
  bool copied = false;
};

template <class Trait>
void expect_allocation_with(cl_svm_mem_flags flags) {
  const auto& used = default_queue();
  Allocator<cl_long, Trait> allocator(context());

  cl_long* memory = allocator.allocate(5);

  expect_sent("clSVMAlloc", "flags", flags);
  expect_sent("clSVMAlloc", "size", 5 * sizeof(cl_long));
  expect_sent("clEnqueueSVMMap", "size", 5 * sizeof(cl_long));
  expect_sent("clEnqueueSVMMap", "blocking_map", CL_TRUE);
  used.enqueueUnmapSVM(memory);
  used.finish();
  allocator.deallocate(memory, 5);
}

CHECK(AllocatorSendsItsTraitAndBytes) {
  if (point.at(0) == "read_write")
    expect_allocation_with<cl::SVMTraitCoarse<cl::SVMTraitReadWrite<>>>(CL_MEM_READ_WRITE);
  if (point.at(0) == "read_only") expect_allocation_with<cl::SVMTraitCoarse<cl::SVMTraitReadOnly<>>>(CL_MEM_READ_ONLY);
  if (point.at(0) == "write_only")
    expect_allocation_with<cl::SVMTraitCoarse<cl::SVMTraitWriteOnly<>>>(CL_MEM_WRITE_ONLY);
}

CHECK(TraitsCombineTheirFlags) {
  expect("fine and read-only", cl::SVMTraitFine<cl::SVMTraitReadOnly<>>::getSVMMemFlags(),
         CL_MEM_SVM_FINE_GRAIN_BUFFER | CL_MEM_READ_ONLY);
  expect("atomic and write-only", cl::SVMTraitAtomic<cl::SVMTraitWriteOnly<>>::getSVMMemFlags(),
         CL_MEM_SVM_FINE_GRAIN_BUFFER | CL_MEM_SVM_ATOMICS | CL_MEM_WRITE_ONLY);
}

CHECK(AllocatorsAreEqualInOneContext) {
  default_queue();
  Allocator<int> plain;
  const Allocator<int> rebound{Allocator<char>(context())};
  const Allocator<int> foreign{cl::Context(device())};

  // Written as calls, since C++20 finds the reversed form of a non-const == ambiguous.
  expect("== in one context", plain.operator==(rebound), true);
  expect("!= in one context", plain.operator!=(rebound), false);
  expect("== across contexts", plain.operator==(foreign), false);
  expect("!= across contexts", plain.operator!=(foreign), true);
}

CHECK(ConstantAllocatorsCanBeCompared) {
  expect("whether == compiles", std::equality_comparable<Allocator<int>>, true);
}

CHECK(AllocatorTellsAnAddress) {
  Allocator<int> allocator(context());
  int number = 0;

  expect_same("of a variable", allocator.address(number), &number);
  expect_same("of a constant", allocator.address(std::as_const(number)), &number);
}

CHECK(LargestAllocationOfBytesIsTheDevices) {
  const auto largest = Allocator<char>(context()).max_size();

  expect_that("max_size()", largest == of_device<cl_ulong>(CL_DEVICE_MAX_MEM_ALLOC_SIZE), "the device's limit");
}

CHECK(LargestAllocationCountsElements) {
  const auto largest = Allocator<cl_long>(context()).max_size();

  expect_that("max_size()", largest <= of_device<cl_ulong>(CL_DEVICE_MAX_MEM_ALLOC_SIZE) / sizeof(cl_long),
              "a number of elements that fits the device");
}

CHECK(CountWhoseBytesOverflowIsRefused) {
  default_queue();
  Allocator<cl_long> allocator;
  const auto count = std::numeric_limits<std::size_t>::max() / sizeof(cl_long) + 2;

  expect_refusal<std::bad_alloc>("allocate", [&] { allocator.deallocate(allocator.allocate(count), count); });
}

CHECK(FailedAllocationThrows) {
  default_queue();

  expect_refusal<std::bad_alloc>("a vector", [] { const cl::coarse_svm_vector<int> numbers(4); });
  expect_refusal<std::bad_alloc>("a pointer", [] { cl::allocate_svm<int, cl::SVMTraitCoarse<>>(); });
  expect_calls("clEnqueueSVMMap", 0);
}

CHECK(VectorKeepsItsElementsAsItGrows) {
  default_queue();
  cl::coarse_svm_vector<int> numbers;

  for (const int number : counting(70)) numbers.push_back(number);
  const auto copy = numbers;
  numbers.front() = -1;

  expect_elements("the copy", Numbers(copy.begin(), copy.end()), counting(70));
}

// Reads the allocator off a vector's type without instantiating the vector, which fails if the two disagree.
template <class Value, class Chosen>
bool allocates_its_elements(const std::vector<Value, Chosen>*) {
  return std::is_same_v<typename Chosen::value_type, Value>;
}

CHECK(VectorAliasesAllocateTheirElementType) {
  const cl::coarse_svm_vector<float>* coarse = nullptr;
  const cl::fine_svm_vector<float>* fine = nullptr;
  const cl::atomic_svm_vector<float>* atomic = nullptr;

  // Qualified, since a search by the argument's type would instantiate it.
  expect("whether a coarse vector of float allocates float", checks::allocates_its_elements(coarse), true);
  expect("whether a fine vector of float allocates float", checks::allocates_its_elements(fine), true);
  expect("whether an atomic vector of float allocates float", checks::allocates_its_elements(atomic), true);
}

CHECK(SmartPointerConstructsAndDestroys) {
  default_queue();
  const auto& form = point.at(0);
  Tracked::alive = 0;

  auto made = form == "default"   ? cl::allocate_svm<Tracked, cl::SVMTraitCoarse<>>(4, 2)
              : form == "context" ? cl::allocate_svm<Tracked, cl::SVMTraitCoarse<>>(context(), 4, 2)
                                  : cl::allocate_pointer<Tracked>(Allocator<Tracked>(context()), 4, 2);

  expect("the value", made->value, 42);
  expect("the live objects", Tracked::alive, 1);
  expect_sent("clSVMAlloc", "size", sizeof(Tracked));
  expect_sent("clSVMFree", "svm_pointer", address(made.get()));
  made.reset();
  expect("the live objects afterwards", Tracked::alive, 0);
}

CHECK(AllocatorMovesATemporary) {
  default_queue();
  std::vector<Tracked, Allocator<Tracked>> objects;

  objects.push_back(Tracked(4, 2));

  expect("whether the element was copied", objects[0].copied, false);
}

template <class Exception>
struct Throwing {
  Throwing() { throw Exception(); }
};

template <class Exception>
void expect_constructor_to_throw() {
  expect_refusal<Exception>("allocate_svm", [] { cl::allocate_svm<Throwing<Exception>, cl::SVMTraitCoarse<>>(); });
}

CHECK(ThrowingConstructorLeavesNoAllocation) {
  default_queue();

  point.at(0) == "bad_alloc" ? expect_constructor_to_throw<std::bad_alloc>()
                             : expect_constructor_to_throw<std::exception>();
}

}  // namespace checks
