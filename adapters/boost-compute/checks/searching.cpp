// Algorithms that find and count, against the C++ standard library.
#include "algorithm_fixtures.hpp"

namespace checks::algorithms {

CHECK(Find) {
  const auto count = point_number();
  for (const auto first_match : {std::size_t{0}, count / 2, count - (count > 0 ? 1 : 0), count}) {
    Ints numbers(first_match, 2);
    numbers.resize(count, 7);
    const auto range = source_of(numbers);
    range.expect_position("the position", compute::find(range.begin(), range.end(), 7, queue()),
                          static_cast<int>(first_match));
  }
}

CHECK(FindIf) {
  const auto range = source_of({2, 4, 5, 7, 8, 9});
  range.expect_position("find_if", compute::find_if(range.begin(), range.end(), odd_on_device, queue()), 2);
  range.expect_position("find_if_not", compute::find_if_not(range.begin(), range.end(), odd_on_device, queue()), 0);
}

// It takes more than six digits to tell these apart.
CHECK(FindOfAFloat) {
  const auto range = source_of<float>({1.0F, 1.000002F, 2.0F});
  range.expect_position("the position", compute::find(range.begin(), range.end(), 1.000002F, queue()), 1);
}

CHECK(AllAnyAndNoneOf) {
  for (const Ints& numbers : {Ints{}, Ints{1, 3, 5, 7, 9, 11}, Ints{0, 2, 4, 6, 8, 10}, Ints{0, 2, 4, 6, 8, 11}}) {
    const auto range = source_of(numbers);
    expect("all_of", compute::all_of(range.begin(), range.end(), odd_on_device, queue()),
           std::ranges::all_of(numbers, odd));
    expect("any_of", compute::any_of(range.begin(), range.end(), odd_on_device, queue()),
           std::ranges::any_of(numbers, odd));
    expect("none_of", compute::none_of(range.begin(), range.end(), odd_on_device, queue()),
           std::ranges::none_of(numbers, odd));
  }
}

CHECK(Count) {
  const auto numbers = numbers_between(0, 3);
  const auto range = source_of(numbers);
  expect("the count", compute::count(range.begin(), range.end(), 1, queue()),
         std::count(numbers.begin(), numbers.end(), 1));
}

CHECK(CountIf) {
  const auto numbers = numbers_between(-100, 100);
  const auto range = source_of(numbers);
  expect("the count", compute::count_if(range.begin(), range.end(), odd_on_device, queue()),
         std::count_if(numbers.begin(), numbers.end(), odd));
}

CHECK(AdjacentFind) {
  for (const bool repeats : {false, true}) {
    auto numbers = counting(point_number());
    if (repeats && numbers.size() > 1) numbers.back() = numbers[numbers.size() - 2];
    const auto range = source_of(numbers);
    range.expect_position("the position", compute::adjacent_find(range.begin(), range.end(), queue()),
                          std::adjacent_find(numbers.begin(), numbers.end()) - numbers.begin());
  }
}

// The words are the lengths of the text and of the pattern.
CHECK(SearchAndFindEnd) {
  const auto letters = numbers_between(0, 1);
  const auto wanted = random_ints(point_number(1), 0, 1, 2);
  const auto text = source_of(letters);
  const auto pattern = source_of(wanted);

  text.expect_position("search", compute::search(text.begin(), text.end(), pattern.begin(), pattern.end(), queue()),
                       std::search(letters.begin(), letters.end(), wanted.begin(), wanted.end()) - letters.begin());
  text.expect_position("find_end", compute::find_end(text.begin(), text.end(), pattern.begin(), pattern.end(), queue()),
                       std::find_end(letters.begin(), letters.end(), wanted.begin(), wanted.end()) - letters.begin());
}

CHECK(SearchN) {
  const auto letters = numbers_between(0, 1);
  const auto length = point_number(1);
  const auto text = source_of(letters);
  text.expect_position("the position", compute::search_n(text.begin(), text.end(), length, 1, queue()),
                       std::search_n(letters.begin(), letters.end(), length, 1) - letters.begin());
}

CHECK(SearchForMoreThanThereIs) {
  const auto text = source_of({1, 1});
  const auto pattern = source_of({1, 1, 1, 1});
  const auto found =
      point.at(0) == "search"     ? compute::search(text.begin(), text.end(), pattern.begin(), pattern.end(), queue())
      : point.at(0) == "find_end" ? compute::find_end(text.begin(), text.end(), pattern.begin(), pattern.end(), queue())
                                  : compute::search_n(text.begin(), text.end(), 4, 1, queue());
  text.expect_position("the position", found, 2);
}

// Each number comes three times, and the second word is the one that is sought.
CHECK(BinarySearches) {
  auto numbers = counting(point_number());
  for (auto& number : numbers) number /= 3;
  const int value = static_cast<int>(point_number(1));
  const auto [lower, upper] = std::equal_range(numbers.begin(), numbers.end(), value);
  const auto range = source_of(numbers);

  range.expect_position("lower_bound", compute::lower_bound(range.begin(), range.end(), value, queue()),
                        lower - numbers.begin());
  range.expect_position("upper_bound", compute::upper_bound(range.begin(), range.end(), value, queue()),
                        upper - numbers.begin());
  const auto both = compute::equal_range(range.begin(), range.end(), value, queue());
  range.expect_position("the start of equal_range", both.first, lower - numbers.begin());
  range.expect_position("the end of equal_range", both.second, upper - numbers.begin());
  expect("binary_search", compute::binary_search(range.begin(), range.end(), value, queue()), lower != upper);
}

CHECK(Extremes) {
  auto numbers = numbers_between(-100, 100);
  const int count = static_cast<int>(numbers.size());
  const int least = count / 3;
  const int most = std::max(count - 1, 0);
  if (count > 0) numbers[least] = -101, numbers[most] = 101;
  const auto range = source_of(numbers);

  range.expect_position("min_element", compute::min_element(range.begin(), range.end(), queue()), least);
  range.expect_position("max_element", compute::max_element(range.begin(), range.end(), queue()), most);
  const auto both = compute::minmax_element(range.begin(), range.end(), queue());
  range.expect_position("the least of minmax_element", both.first, least);
  range.expect_position("the greatest of minmax_element", both.second, most);
  const auto reversed = compute::minmax_element(range.begin(), range.end(), compute::greater<int>(), queue());
  range.expect_position("the first by a comparator", reversed.first, most);
  range.expect_position("the last by a comparator", reversed.second, least);
}

// The words are the length, the extreme, and the comparator.
CHECK(ExtremeOfALongRange) {
  auto numbers = keyed(point_number());
  numbers.at(300) = 30 << 24;
  numbers.back() = -1;
  const auto range = source_of(numbers);
  const bool least = point.at(1) == "min";
  const auto find = [&](const auto& compare) {
    return least ? compute::min_element(range.begin(), range.end(), compare, queue())
                 : compute::max_element(range.begin(), range.end(), compare, queue());
  };

  const auto found = point.at(2) == "less" ? find(compute::less<int>()) : find(by_key_on_device);

  range.expect_position("the position", found, least ? std::ssize(numbers) - 1 : 300);
}

CHECK(FirstOfEqualExtremes) {
  const auto range = source_of(Ints(point_number(), 4));
  expect_that("min_element", compute::min_element(range.begin(), range.end(), queue()) == range.begin(), "the first");
  expect_that("max_element", compute::max_element(range.begin(), range.end(), queue()) == range.begin(), "the first");
}

CHECK(MinmaxGivesTheLastGreatest) {
  const auto range = source_of({9, 1, 9});
  range.expect_position("the greatest", compute::minmax_element(range.begin(), range.end(), queue()).second, 2);
}

}  // namespace checks::algorithms
