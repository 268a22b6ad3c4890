// What the checks of algorithms, iterators and functions share.
#pragma once

#include <cstring>
#include <numeric>

#include "fixtures.hpp"

namespace checks::algorithms {

using Ints = std::vector<int>;

// Part of a buffer, with guard elements before and after it.
template <class Value = int>
class Range {
 public:
  using Iterator = compute::buffer_iterator<Value>;

  explicit Range(const std::vector<Value>& values, std::size_t before = 3, std::size_t after = 3)
      : before_(before), size_(values.size()), after_(after), buffer_(context(), bytes(before + size_ + after)) {
    std::string whole(buffer_.size(), guard);
    if (size_ > 0) std::memcpy(&whole[bytes(before)], static_cast<const void*>(values.data()), bytes(size_));
    queue().enqueue_write_buffer(buffer_, 0, whole.size(), whole.data());
  }

  const compute::buffer& buffer() const { return buffer_; }
  Iterator at(std::size_t index) const { return compute::make_buffer_iterator<Value>(buffer_, before_ + index); }
  Iterator begin() const { return at(0); }
  Iterator end() const { return at(size_); }

  // By a plain read, which also sees to the guards.
  std::vector<Value> values() const {
    std::string whole(buffer_.size(), 0);
    queue().enqueue_read_buffer(buffer_, 0, whole.size(), whole.data());
    const auto guards = whole.substr(0, bytes(before_)) + whole.substr(bytes(before_ + size_));
    expect_that("the elements around the range", guards == std::string(bytes(before_ + after_), guard), "untouched");
    std::vector<Value> read(size_);
    if (size_ > 0) std::memcpy(static_cast<void*>(read.data()), &whole[bytes(before_)], bytes(size_));
    return read;
  }

  void expect_values(const char* subject, const std::vector<Value>& expected, double tolerance = 0) const {
    expect_elements(subject, values(), expected, tolerance);
  }

  void expect_position(const char* subject, const Iterator& got, std::ptrdiff_t expected) const {
    expect(subject, got - begin(), expected);
  }

  // For an algorithm that returns the end of what it wrote. What lies beyond is not judged.
  void expect_result(const Iterator& returned, const std::vector<Value>& expected) const {
    expect_position("the returned position", returned, std::ssize(expected));
    auto written = values();
    written.resize(std::min(written.size(), expected.size()));
    expect_elements("the result", written, expected);
  }

 private:
  static constexpr char guard = 0x5A;
  static std::size_t bytes(std::size_t count) { return count * sizeof(Value); }

  std::size_t before_, size_, after_;
  compute::buffer buffer_;
};

// It ends where its buffer does, so that Oclgrind sees a read past it.
template <class Value = int>
Range<Value> source_of(const std::vector<Value>& values) {
  return Range<Value>(values, 3, 0);
}

template <class Value = int>
Range<Value> room_for(std::size_t count, std::size_t before = 3) {
  return Range<Value>(std::vector<Value>(count), before);
}

// As many as the point's first word says.
inline Ints numbers_between(int least, int most, unsigned seed = 1) {
  return random_ints(point_number(), least, most, seed);
}

inline Ints counting(std::size_t count, int start = 0) {
  Ints numbers(count);
  std::iota(numbers.begin(), numbers.end(), start);
  return numbers;
}

inline Ints sorted(Ints numbers) {
  std::sort(numbers.begin(), numbers.end());
  return numbers;
}

inline bool odd(int number) { return number % 2 != 0; }
inline BOOST_COMPUTE_FUNCTION(bool, odd_on_device, (int number), { return number % 2 != 0; });
inline BOOST_COMPUTE_FUNCTION(int, tripled_on_device, (int number), { return 3 * number; });

// Associative, but not commutative.
inline BOOST_COMPUTE_FUNCTION(int, later_on_device, (int earlier, int later), { return later; });

// A few keys in the high bits and a serial number in the low ones, so that elements with equal keys can be told apart.
inline Ints keyed(std::size_t count, int first_serial = 0) {
  auto numbers = random_ints(count, 0, 20, first_serial + 1);
  for (auto& number : numbers) number = number << 24 | first_serial++;
  return numbers;
}

inline bool by_key(int left, int right) { return left >> 24 < right >> 24; }
inline BOOST_COMPUTE_FUNCTION(bool, by_key_on_device, (int left, int right), { return left >> 24 < right >> 24; });

inline Ints sorted_by_key(Ints numbers) {
  std::stable_sort(numbers.begin(), numbers.end(), by_key);
  return numbers;
}

// What the unary `transform` makes of the values.
template <class Result = int, class Value, class Function>
std::vector<Result> transformed(const std::vector<Value>& values, const Function& function) {
  const auto input = source_of(values);
  const auto output = room_for<Result>(values.size());
  compute::transform(input.begin(), input.end(), output.begin(), function, queue());
  return output.values();
}

// What a kernel reads between two iterators.
template <class Result = int, class Iterator>
std::vector<Result> read_on_device(const Iterator& first, const Iterator& last) {
  const auto output = room_for<Result>(last - first);
  compute::copy(first, last, output.begin(), queue());
  return output.values();
}

}  // namespace checks::algorithms
