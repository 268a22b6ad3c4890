// The wrapper's own reduce, scan and sort.
#include <boost/compute/algorithm/exclusive_scan.hpp>
#include <boost/compute/algorithm/inclusive_scan.hpp>
#include <boost/compute/algorithm/reduce.hpp>
#include <boost/compute/algorithm/sort.hpp>

#include "wrapper.hpp"

namespace clcompat::adapter::boost_compute {
namespace {

using Numbers = compute::vector<std::int32_t>;

Numbers to_device(const Request& request) {
  auto numbers = request.integers("numbers");
  return {numbers.data(), numbers.data() + numbers.size(), queue_of(request)};
}

Value to_host(const Numbers& numbers, compute::command_queue& queue) {
  std::vector<std::int32_t> result(numbers.size());
  compute::copy(numbers.begin(), numbers.end(), result.data(), queue);
  return list_of(result);
}

Value reduce_numbers(const Request& request) {
  const Numbers numbers = to_device(request);
  std::int32_t sum = 0;
  compute::reduce(numbers.begin(), numbers.end(), &sum, queue_of(request));
  return sum;
}

Value scan_numbers(const Request& request) {
  auto& queue = queue_of(request);
  const Numbers numbers = to_device(request);
  Numbers sums(numbers.size(), queue.get_context());
  if (request.in_form("exclusive")) {
    compute::exclusive_scan(numbers.begin(), numbers.end(), sums.begin(), queue);
  } else {
    compute::inclusive_scan(numbers.begin(), numbers.end(), sums.begin(), queue);
  }
  return to_host(sums, queue);
}

Value sort_numbers(const Request& request) {
  Numbers numbers = to_device(request);
  compute::sort(numbers.begin(), numbers.end(), queue_of(request));
  return to_host(numbers, queue_of(request));
}

}  // namespace

void offer_algorithms(Adapter& adapter) {
  adapter.offer("reduce", reduce_numbers);
  adapter.offer("scan", scan_numbers, {"exclusive"});
  adapter.offer("sort", sort_numbers);
}

}  // namespace clcompat::adapter::boost_compute
