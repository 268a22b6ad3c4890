// flat_set and flat_map, against their namesakes. Each new key costs a kernel, so the keys are few.
#include "container_helpers.hpp"

namespace checks {

using FlatSet = compute::flat_set<int>;
using FlatMap = compute::flat_map<int, int>;

static FlatSet flat_set_of_three() {
  FlatSet set(context());
  for (const int key : {30, 10, 20}) set.insert(key);
  return set;
}

static FlatMap flat_map_of_three() {
  FlatMap map(context());
  for (const int key : {30, 10, 20}) map.insert({key, key + 1});
  return map;
}

// The keys are 10, 20 and 30.
template <class Container>
static void expect_keys_found(Container& container) {
  const auto places = [](auto& keys, int key) {
    return std::vector{keys.find(key).get_index(), keys.lower_bound(key).get_index(),
                       keys.upper_bound(key).get_index()};
  };
  expect("find, lower_bound and upper_bound of a key", places(container, 20), {1, 1, 2});
  expect("the same of an absent key", places(std::as_const(container), 25), {3, 2, 2});
  expect("the count of a key", container.count(20), 1);
  expect("the count of an absent key", container.count(25), 0);
}

template <class Container>
static void expect_independent_copies(Container& original) {
  const auto before = elements_of(original);
  const Container copy(original);
  Container assigned(context());

  assigned = original;
  original.erase(original.begin());
  original.clear();

  expect("the copy", elements_of(copy), before);
  expect("the assigned copy", elements_of(assigned), before);
  expect_iterators_span(original, 0);
}

CHECK(FlatSetKeepsSortedUniqueKeys) {
  auto set = flat_set_of_three();

  const auto [place, is_new] = set.insert(20);

  expect("whether a repeated key is new", is_new, false);
  expect("its place", place.get_index(), 1);
  expect("the keys", elements_of(set), {10, 20, 30});
  expect_iterators_span(set, 3);
}

CHECK(FlatSetFinds) {
  auto set = flat_set_of_three();

  expect_keys_found(set);
}

CHECK(FlatSetErases) {
  auto set = flat_set_of_three();

  expect("the number erased of an absent key", set.erase(25), 0);
  expect("the number erased of a key", set.erase(20), 1);
  expect("the keys", elements_of(set), {10, 30});
  set.erase(set.begin(), set.end());
  expect("empty()", set.empty(), true);
}

CHECK(FlatSetCopiesAndReserves) {
  auto set = flat_set_of_three();

  expect_capacity_follows_requests(set);
  expect_independent_copies(set);
}

CHECK(FlatSetInsertReturnsTheNewKey) {
  auto set = flat_set_of_three();
  set.shrink_to_fit();

  const auto [place, is_new] = set.insert(25);

  expect("whether the key is new", is_new, true);
  expect_that("the returned iterator", place == set.begin() + 2, "one into the set");
}

CHECK(FlatSetIteratesBackwards) {
  auto set = flat_set_of_three();

  expect_reverse_iterators_span(set);
}

CHECK(FlatMapKeepsTheFirstValueOfAKey) {
  auto map = flat_map_of_three();

  const auto [place, is_new] = map.insert({20, 0});

  expect("whether a repeated key is new", is_new, false);
  expect("its place", place.get_index(), 1);
  expect("the pairs", elements_of(map), {{10, 11}, {20, 21}, {30, 31}});
  expect_iterators_span(map, 3);
}

CHECK(FlatMapFinds) {
  auto map = flat_map_of_three();

  expect_keys_found(map);
  expect("at() of a key", map.at(20), 21);
  expect_refusal<std::out_of_range>("at() of an absent key", [&] { map.at(25); });
}

CHECK(FlatMapSubscriptReadsWritesAndInserts) {
  auto map = flat_map_of_three();

  map[20] = 7;

  expect<int>("the value of a new key", map[25], 0);
  expect("the pairs", elements_of(map), {{10, 11}, {20, 7}, {25, 0}, {30, 31}});
}

CHECK(FlatMapSubscriptAllowsForPadding) {
  compute::flat_map<cl_short, int> map(context());

  map[1] = 7;

  expect("the pairs", elements_of(map), {{1, 7}});
}

CHECK(FlatMapErases) {
  auto map = flat_map_of_three();

  expect("the number erased of an absent key", map.erase(25, queue()), 0);
  expect("the number erased of a key", map.erase(20, queue()), 1);
  expect("the pairs", elements_of(map), {{10, 11}, {30, 31}});
  map.erase(map.begin(), map.end());
  expect("empty()", map.empty(), true);
}

CHECK(FlatMapCopiesAndReserves) {
  auto map = flat_map_of_three();

  expect_capacity_follows_requests(map);
  expect_independent_copies(map);
}

CHECK(FlatMapInsertReturnsTheNewPair) {
  auto map = flat_map_of_three();
  map.shrink_to_fit();

  const auto [place, is_new] = map.insert({25, 26});

  expect("whether the key is new", is_new, true);
  expect_that("the returned iterator", place == map.begin() + 2, "one into the map");
}

CHECK(FlatMapIteratesBackwards) {
  auto map = flat_map_of_three();

  expect_reverse_iterators_span(map);
}

CHECK(FlatMapKnowsItsSmallestKey) {
  auto map = flat_map_of_three();

  expect("whether the smallest key is new", map.insert({10, 0}).second, false);
  expect("the pairs", elements_of(map), {{10, 11}, {20, 21}, {30, 31}});
}

}  // namespace checks
