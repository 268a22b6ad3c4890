// What the checks of Boost.Compute find ready.
#pragma once

#define CL_TARGET_OPENCL_VERSION 300
// Boost.Compute is thread-safe only on request. The second macro spares the link to Boost.Thread.
#define BOOST_COMPUTE_THREAD_SAFE
#define BOOST_COMPUTE_HAVE_THREAD_LOCAL
#include <boost/compute.hpp>

#include "check.hpp"

namespace checks {

namespace compute = boost::compute;

compute::device device();
// Shared by all checks, since Boost.Compute keeps its programs by context.
compute::context& context();
compute::command_queue& queue();

// The same on every machine.
std::vector<int> random_ints(std::size_t count, int least, int most, unsigned seed = 1);

template <class Value>
compute::vector<Value> on_device(const std::vector<Value>& values) {
  compute::vector<Value> copy(values.size(), context());
  // Containers use queues of their own, which may overtake even a blocking write.
  if (!values.empty())
    queue().enqueue_write_buffer(copy.get_buffer(), 0, values.size() * sizeof(Value), values.data()).wait();
  return copy;
}

// By a plain read, so that a faulty algorithm cannot hide another.
template <class Value>
std::vector<Value> on_host(const compute::vector<Value>& values) {
  std::vector<Value> copy(values.size());
  if (!copy.empty()) queue().enqueue_read_buffer(values.get_buffer(), 0, copy.size() * sizeof(Value), copy.data());
  return copy;
}

}  // namespace checks
