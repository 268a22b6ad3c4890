// The checks of findings in algorithms, iterators and functions. findings.cpp includes this after its own.
#pragma once

#include <boost/compute/algorithm.hpp>
#include <boost/compute/algorithm/inplace_merge.hpp>
#include <boost/compute/algorithm/nth_element.hpp>
#include <boost/compute/functional/bind.hpp>
#include <boost/compute/iterator.hpp>
#include <boost/compute/iterator/strided_iterator.hpp>
#include <boost/compute/types.hpp>
#include <numeric>

// NOLINTBEGIN(misc-definitions-in-headers): it is part of one source file.
namespace {
namespace of_algorithms {

using Ints = std::vector<int>;

template <class Value>
void pose(cl_device_info name, Value value) {
  posed[name].assign(reinterpret_cast<const char*>(&value), sizeof value);
}

void pose_as_gpu() {
  pose<cl_device_type>(CL_DEVICE_TYPE, CL_DEVICE_TYPE_GPU);
  pose<cl_device_local_mem_type>(CL_DEVICE_LOCAL_MEM_TYPE, CL_LOCAL);
  pose<std::size_t>(CL_DEVICE_MAX_WORK_GROUP_SIZE, 256);
}

// A buffer of just these values.
template <class Value = int>
struct Stored {
  Stored(Setting& s, std::vector<Value> values)
      : queue(s.queue),
        count(values.size()),
        buffer(s.context, count * sizeof(Value), CL_MEM_COPY_HOST_PTR, values.data()) {}

  compute::buffer_iterator<Value> at(std::size_t index) const { return {buffer, index}; }
  compute::buffer_iterator<Value> begin() const { return at(0); }
  compute::buffer_iterator<Value> end() const { return at(count); }

  std::string text(std::size_t from = 0) const {
    std::ostringstream text;
    for (auto index = from; index < count; ++index) text << (index == from ? "" : " ") << at(index).read(queue);
    return text.str();
  }

  std::string last() const { return "the last is " + text(count - 1); }

  compute::command_queue& queue;
  std::size_t count;
  compute::buffer buffer;
};

Ints rising(std::size_t count) {
  Ints numbers(count);
  std::iota(numbers.begin(), numbers.end(), 0);
  return numbers;
}

std::string position(std::ptrdiff_t index) { return "position " + std::to_string(index); }

template <class Iterator>
std::string two_from(Setting& s, const Iterator& first) {
  const Stored<> output(s, {0, 0});
  compute::copy(first, first + 2, output.begin(), s.queue);
  return output.text();
}

// Oclgrind reads its variables for each new context.
Setting& watched(const Setting& s) {
  needs(s.device.platform().name() == "Oclgrind", "Oclgrind");
  setenv("OCLGRIND_DATA_RACES", "1", 1);
  return *new Setting;
}

// The judge has sent the output to a file, from which Oclgrind's report can be read back.
std::string report_of(Setting& s, const char* phrase) {
  s.queue.finish();
  std::string output(4096, '\0');
  if (pread(STDERR_FILENO, output.data(), output.size(), 0) < 0) std::_Exit(broken);
  return holds(output, phrase) ? "a report" : "no report";
}

BOOST_COMPUTE_FUNCTION(int, later, (int a, int b), { return b; });
BOOST_COMPUTE_FUNCTION(int, tripled, (int a), { return 3 * a; });
BOOST_COMPUTE_FUNCTION(bool, by_tens, (int a, int b), { return a / 10 < b / 10; });

CHECK(scatter_with_offset, "got 0 7 0", "got 0 0 8") {
  const Stored<> input(s, {6, 7, 8}), map(s, {0}), output(s, {0, 0, 0});
  compute::scatter(input.at(1), input.at(2), map.begin(), output.at(1), s.queue);
  return output.text();
}

CHECK(counting_below_zero, "got -1 0", "got 4294967295 0") {
  const Stored<cl_long> numbers(s, {9, 9});
  compute::iota(numbers.begin(), numbers.end(), cl_long{-1}, s.queue);
  return numbers.text();
}

CHECK(find_race, "got no report", "got a report") {
  pose<cl_device_type>(CL_DEVICE_TYPE, CL_DEVICE_TYPE_CPU);
  pose<cl_uint>(CL_DEVICE_MAX_COMPUTE_UNITS, 2);
  auto& w = watched(s);
  const Stored<> numbers(w, {7, 7});
  compute::find(numbers.begin(), numbers.end(), 7, w.queue);
  return report_of(w, "data race");
}

CHECK(permutation_race, "got no report", "got a report") {
  auto& w = watched(s);
  const Stored<> numbers(w, {1, 4, 3, 2});
  compute::next_permutation(numbers.begin(), numbers.end(), w.queue);
  return report_of(w, "data race");
}

CHECK(find_of_a_float, "position 1", "position 0") {
  const Stored<float> numbers(s, {1, 1.000002F});
  return position(compute::find(numbers.begin(), numbers.end(), 1.000002F, s.queue) - numbers.begin());
}

CHECK(long_pattern, "position 1", "got a failed allocation") {
  const Stored<> text(s, {1}), pattern(s, {1, 1, 1});
  try {
    return position(compute::search(text.begin(), text.end(), pattern.begin(), pattern.end(), s.queue) - text.begin());
  } catch (const compute::opencl_error& error) {
    if (error.error_code() != CL_INVALID_BUFFER_SIZE && error.error_code() != CL_MEM_OBJECT_ALLOCATION_FAILURE) throw;
    return "a failed allocation";
  }
}

CHECK(long_binary_search, "got the element", "got another") {
  const Stored<> numbers(s, rising(100000));
  return compute::lower_bound(numbers.begin(), numbers.end(), 900, s.queue) == numbers.at(900) ? "the element"
                                                                                               : "another";
}

CHECK(equal_minima, "got the first", "got a later one") {
  pose_as_gpu();
  pose<cl_uint>(CL_DEVICE_MAX_COMPUTE_UNITS, 1);
  const Stored<> numbers(s, Ints(40000, 4));
  return compute::min_element(numbers.begin(), numbers.end(), s.queue) == numbers.begin() ? "the first" : "a later one";
}

CHECK(minmax_of_equals, "position 2", "position 0") {
  const Stored<> numbers(s, {9, 1, 9});
  return position(compute::minmax_element(numbers.begin(), numbers.end(), s.queue).second - numbers.begin());
}

std::string order_of(Setting& s, const Ints& first, const Ints& second, std::size_t from = 0) {
  const Stored<> left(s, first), right(s, second);
  return compute::lexicographical_compare(left.at(from), left.end(), right.at(from), right.end(), s.queue) ? "less"
                                                                                                           : "not less";
}

CHECK(lexicographical_order, "got not less", "got less") { return order_of(s, {2, 1}, {1, 2}); }

CHECK(lexicographical_offset, "got less", "got not less") { return order_of(s, {0, 1}, {0, 2}, 1); }

CHECK(lexicographical_overrun, "got no report", "got a report") {
  auto& w = watched(s);
  order_of(w, {1}, {1, 1, 1});
  return report_of(w, "Invalid read");
}

CHECK(maximum_from_least_float, "got the initial value", "got an element below it") {
  const Stored<float> numbers(s, {-2, -1});
  const float initial = std::numeric_limits<float>::min();
  const float result = compute::accumulate(numbers.begin(), numbers.end(), initial, compute::max<float>(), s.queue);
  return result < 0 ? "an element below it" : "the initial value";
}

CHECK(reduce_overrun, "got no report", "got a report") {
  needs(s.device.platform().name() == "Oclgrind", "Oclgrind");
  pose_as_gpu();
  const Stored<> numbers(s, Ints(1024 * 1024 + 1));
  int sum = 0;
  compute::reduce(numbers.begin(), numbers.end(), &sum, s.queue);
  return report_of(s, "Invalid write");
}

CHECK(reduce_by_key_order, "got 299", "got 0") {
  pose_as_gpu();
  const Stored<> keys(s, Ints(300, 1)), values(s, rising(300)), key(s, {-1}), value(s, {-1});
  compute::reduce_by_key(keys.begin(), keys.end(), values.begin(), key.begin(), value.begin(), later, s.queue);
  return value.text();
}

CHECK(scan_with_offset, "the last is 257", "the last is 1") {
  pose_as_gpu();
  const Stored<> ones(s, Ints(257, 1)), sums(s, Ints(258));
  compute::inclusive_scan(ones.begin(), ones.end(), sums.at(1), s.queue);
  return sums.last();
}

CHECK(scan_of_products, "the last is 1", "the last is 0") {
  pose_as_gpu();
  const Stored<> ones(s, Ints(257, 1)), products(s, Ints(257));
  compute::exclusive_scan(ones.begin(), ones.end(), products.begin(), 1, compute::multiplies<int>(), s.queue);
  return products.last();
}

CHECK(scan_order, "got 1 2", "got 1 1") {
  pose_as_gpu();
  const Stored<> input(s, {1, 2}), output(s, {0, 0});
  compute::inclusive_scan(input.begin(), input.end(), output.begin(), later, s.queue);
  return output.text();
}

// A driver that does not check an argument's size lets the sum overflow.
CHECK(widening_scan, "got 200 400", "got a refusal or an overflow") {
  pose_as_gpu();
  const Stored<cl_uchar> input(s, {200, 200});
  const Stored<> sums(s, {0, 0});
  try {
    compute::inclusive_scan(input.begin(), input.end(), sums.begin(), s.queue);
  } catch (const compute::opencl_error& error) {
    if (error.error_code() != CL_INVALID_ARG_SIZE) throw;
    return "a refusal or an overflow";
  }
  return sums.text() == "200 144" ? "a refusal or an overflow" : sums.text();
}

CHECK(scan_on_one_unit, "the last is 65536", "the last is 0") {
  pose<cl_device_type>(CL_DEVICE_TYPE, CL_DEVICE_TYPE_CPU);
  pose<cl_uint>(CL_DEVICE_MAX_COMPUTE_UNITS, 1);
  const Stored<> ones(s, Ints(65536, 1)), sums(s, Ints(65536));
  compute::inclusive_scan(ones.begin(), ones.end(), sums.begin(), s.queue);
  return sums.last();
}

CHECK(length_as_float, "the last is 3", "the last is 0") {
  needs(s.device.platform().name() != "Oclgrind", "a faster device");
  pose<cl_uint>(CL_DEVICE_MAX_COMPUTE_UNITS, 2);
  const Stored<> ones(s, Ints((1 << 24) + 1, 1)), output(s, Ints(ones.count));
  compute::transform(ones.begin(), ones.end(), output.begin(), tripled, s.queue);
  return output.last();
}

CHECK(descending_least_int, "the last is -2147483648", "the last is 1") {
  pose_as_gpu();
  auto numbers = rising(40);
  numbers[0] = std::numeric_limits<int>::min();
  const Stored<> stored(s, numbers);
  compute::sort(stored.begin(), stored.end(), compute::greater<int>(), s.queue);
  return stored.last();
}

CHECK(sort_by_key_barrier, "got no report", "got a report") {
  pose_as_gpu();
  setenv("OCLGRIND_BUILD_OPTIONS", "-cl-opt-disable", 1);  // It cannot run the optimised kernel.
  auto& w = watched(s);
  const Stored<> keys(w, rising(40)), values(w, rising(40));
  compute::sort_by_key(keys.begin(), keys.end(), values.begin(), by_tens, w.queue);
  return report_of(w, "Work-group divergence");
}

CHECK(stable_sort_of_nothing, "got no report", "got a report") {
  pose_as_gpu();
  auto& w = watched(s);
  const Stored<> numbers(w, {1});
  compute::stable_sort(numbers.begin(), numbers.begin(), w.queue);
  return report_of(w, "Invalid read");
}

CHECK(nth_among_equals, "the last is 9", "the last is 1") {
  const Stored<> numbers(s, {1, 9, 1});
  compute::nth_element(numbers.begin(), numbers.at(2), numbers.end(), s.queue);
  return numbers.last();
}

std::string merged(Setting& s, const Ints& first, const Ints& second, std::size_t count) {
  const Stored<> left(s, first), right(s, second), output(s, Ints(2 * count));
  compute::merge(left.begin(), left.at(count), right.begin(), right.at(count), output.begin(), by_tens, s.queue);
  return output.text();
}

CHECK(merge_of_equals, "got 11 12", "got 12 11") { return merged(s, {11, 0}, {12, 0}, 1); }

CHECK(merge_overrun, "got no report", "got a report") {
  auto& w = watched(s);
  merged(w, {10}, {20}, 1);
  return report_of(w, "Invalid read");
}

CHECK(merge_with_empty_half, "got 1 2", "got signal 6") {
  needs(assertions, "assertions");
  const Stored<> numbers(s, {1, 2});
  compute::inplace_merge(numbers.begin(), numbers.end(), numbers.end(), s.queue);
  return numbers.text();
}

CHECK(set_overrun, "position 100", "position 101") {
  const Stored<> left(s, Ints(1000)), right(s, Ints(101)), output(s, Ints(1100));
  const auto end =
      compute::set_intersection(left.begin(), left.end(), right.begin(), right.at(100), output.begin(), s.queue);
  return position(end - output.begin());
}

CHECK(constant_buffer_element, "got 30", "got 10") {
  const Stored<> numbers(s, {10, 20, 30});
  return std::to_string(static_cast<int>(*compute::make_constant_buffer_iterator<int>(numbers.buffer, 2)));
}

CHECK(permutation_advance, "got 10 20", "got 40 20") {
  const Stored<> elements(s, {10, 20, 30, 40}), indexes(s, {2, 0, 1});
  return two_from(s, compute::make_permutation_iterator(elements.begin(), indexes.begin()) + 1);
}

CHECK(empty_stride, "length 0", "length 1") {
  const Stored<> numbers(s, {1});
  const auto last = compute::make_strided_iterator_end(numbers.begin(), numbers.begin(), 3);
  return "length " + std::to_string(last - compute::make_strided_iterator(numbers.begin(), 3));
}

CHECK(adaptor_to_host, "got 15", "got 5") {
  const Stored<> numbers(s, {5});
  const auto first = compute::make_transform_iterator(numbers.begin(), tripled);
  int copy = 0;
  compute::copy(first, first + 1, &copy, s.queue);
  return std::to_string(copy);
}

CHECK(zip_on_host, "got 5", "got 0") {
  const Stored<> numbers(s, {5});
  return std::to_string(
      boost::get<0>(*compute::make_zip_iterator(boost::make_tuple(numbers.begin(), numbers.begin()))));
}

CHECK(bound_result_type, "got 0.5 2", "got 0.5 1.5") {
  pose<cl_device_type>(CL_DEVICE_TYPE, CL_DEVICE_TYPE_CPU);
  const Stored<float> numbers(s, {1, 3}), sums(s, {0, 0});
  const auto halved = compute::bind(compute::multiplies<float>(), compute::placeholders::_1, 0.5F);
  const auto first = compute::make_transform_iterator(numbers.begin(), halved);
  compute::inclusive_scan(first, first + 2, sums.begin(), s.queue);
  return sums.text();
}

template <class Inner, class Outer>
std::string composed(Setting& s, const Inner& inner, const Outer& outer) {
  const Stored<> numbers(s, {1, 5});
  return two_from(s, compute::make_transform_iterator(compute::make_transform_iterator(numbers.begin(), inner), outer));
}

CHECK(nested_lambdas, "got 4 12", "got 3 7") { return composed(s, compute::_1 + 1, compute::_1 * 2); }

CHECK(lambdas_as_functions, "got 4 12", "got 4 20") {
  return composed<compute::function<int(int)>, compute::function<int(int)>>(s, compute::_1 + 1, compute::_1 * 2);
}

CHECK(minus_a_negative, "got 3 7", "status -11") {
  const Stored<> numbers(s, {1, 5});
  return two_from(s, compute::make_transform_iterator(numbers.begin(), compute::_1 - -2));
}

template <class Aggregate, class Member, class Getter>
std::string member_of(Setting& s, const Aggregate& aggregate, const Member& member, const Getter& getter) {
  const Stored<Aggregate> input(s, {aggregate, aggregate});
  const Stored<Member> output(s, {Member(0)});
  compute::transform(input.begin(), input.at(1), output.begin(), getter, s.queue);
  return output.begin().read(s.queue) == member ? "the member" : "other bytes";
}

CHECK(tuple_layout, "got the member", "got other bytes") {
  return member_of(s, boost::tuple<cl_short, cl_short, int>(1, 2, 300), 300, compute::get<2>());
}

CHECK(pair_layout, "got the member", "got other bytes") {
  const compute::int2_ second(2, 3);
  return member_of(s, std::pair(1, second), second, compute::get<1>());
}

}  // namespace of_algorithms
}  // namespace
// NOLINTEND(misc-definitions-in-headers)
