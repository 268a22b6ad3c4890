// What BOOST_COMPUTE_THREAD_SAFE promises: threads may use the global caches at once.
#include <future>
#include <latch>
#include <thread>

#include "fixtures.hpp"

namespace checks {

// Each build is stalled, so both threads miss the cache before either fills it.
CHECK(ThreadsBuildTheSameKernelAtOnce) {
  std::latch start(2);
  const auto magnitudes = [&start, shared = context()](int number) {
    start.arrive_and_wait();
    compute::command_queue own(shared, shared.get_device());
    compute::vector<int> values(std::vector<int>(33, number), own);
    compute::transform(values.begin(), values.end(), values.begin(), compute::abs<int>(), own);
    std::vector<int> read(values.size());
    own.enqueue_read_buffer(values.get_buffer(), 0, read.size() * sizeof(int), read.data());
    return read;
  };

  auto first = std::async(std::launch::async, magnitudes, -1);
  auto second = std::async(std::launch::async, magnitudes, -2);

  expect_elements("the first thread's values", first.get(), std::vector<int>(33, 1));
  expect_elements("the second thread's values", second.get(), std::vector<int>(33, 2));
}

// Each release is stalled, so one thread is in the middle of dropping a program when the other inserts one.
CHECK(ThreadsInsertIntoAFullCacheAtOnce) {
  const auto& shared = context();
  std::latch full(1);
  const auto keeps_within_capacity = [&](const char* key) {
    const auto cache = compute::program_cache::get_global_cache(shared);
    cache->insert(key, compute::program());
    return cache->size() <= cache->capacity();
  };
  auto other = std::async(std::launch::async, [&] {
    full.wait();
    std::this_thread::sleep_for(std::chrono::milliseconds(100));
    return keeps_within_capacity("late");
  });
  const auto cache = compute::program_cache::get_global_cache(shared);
  cache->insert("oldest", compute::program::create_with_source("kernel void nothing() {}", shared));
  for (std::size_t key = 1; key < cache->capacity(); ++key) cache->insert(std::to_string(key), compute::program());

  full.count_down();

  expect("whether this thread's cache is within its capacity", keeps_within_capacity("early"), true);
  expect("whether the other's is", other.get(), true);
}

}  // namespace checks
