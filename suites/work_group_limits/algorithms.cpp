// Where the wrapper picks the sizes itself, it must keep within the device's and the kernel's limits.
#include <algorithm>
#include <numeric>

#include "api/case.hpp"

namespace clcompat {
namespace {

Traits small_devices() {
  return combine({rule("wrapper.within-limits"), wrapper_kernels(),
                  each_profile({"small-gpu", "group-limit-12", "group-limit-1"})});
}

// Not for scans, or the sorts built on them: sized for these GPUs, they take a CPU driver minutes to compile.
Traits more_gpus() { return each_profile({"group-limit-128", "low-kernel-limit"}); }

// Enough numbers that wrappers take their parallel paths, and a power of two for the bitonic sort.
Ints many_numbers() { return random_ints(4096, -1000, 1000); }

// A wrapper may say that it cannot work within a limit. It may not launch beyond it.
template <class Value>
void expect_right_or_refused(const std::function<Value()>& algorithm, const Value& expected) {
  Value got{};
  const auto result = TRY(got = algorithm());
  queue().finish();
  if (!result.failure) {
    EXPECT_EQ(got, expected);
  } else if (result.calls.first_failure()) {
    throw Failure(*result.failure);
  } else {
    skip(Lack::wrapper, "the wrapper declines such a device\n" + result.failure->message.substr(0, 200));
  }
}

void expect_sorted_or_refused() {
  const auto numbers = random_ints(256, 0, 1000);
  auto sorted = numbers;
  std::ranges::sort(sorted);

  expect_right_or_refused<Ints>([&] { return queue().sort(numbers); }, sorted);
}

}  // namespace

CASE(WorkGroupLimits, OwnReduceKeepsWithinLimits, small_devices(), more_gpus(), in_form("reduce", "default")) {
  const auto numbers = many_numbers();

  expect_right_or_refused<int>([&] { return queue().reduce(numbers); }, std::reduce(numbers.begin(), numbers.end()));
}

CASE(WorkGroupLimits, OwnScanKeepsWithinLimits, small_devices(), in_form("scan", "default")) {
  const auto numbers = many_numbers();
  Ints sums(numbers.size());
  std::inclusive_scan(numbers.begin(), numbers.end(), sums.begin());

  expect_right_or_refused<Ints>([&] { return queue().scan(numbers); }, sums);
}

CASE(WorkGroupLimits, OwnSortKeepsWithinLimits, small_devices(), each_form("sort", {"default", "bitonic"})) {
  expect_sorted_or_refused();
}

CASE(WorkGroupLimits, OwnBitonicSortKeepsWithinTheKernelsLimit, rule("wrapper.within-limits"), wrapper_kernels(),
     posing_as("low-kernel-limit"), in_form("sort", "bitonic")) {
  expect_sorted_or_refused();
}

}  // namespace clcompat
