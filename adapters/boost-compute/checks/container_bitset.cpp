// dynamic_bitset, against what boost::dynamic_bitset does.
#include "fixtures.hpp"

namespace checks {

using Bitset = compute::dynamic_bitset<>;

static std::vector<std::size_t> bits_set_in(Bitset& bits) {
  std::vector<std::size_t> places;
  for (std::size_t place = 0; place < bits.size(); ++place) {
    if (bits.test(place, queue())) places.push_back(place);
  }
  return places;
}

CHECK(BitsetSetsSingleBits) {
  Bitset bits(130, queue());

  for (const std::size_t place : {0, 5, 31, 32, 63, 64, 129}) bits.set(place, queue());
  bits.set(5, false, queue());
  bits.reset(31, queue());
  bits.flip(32, queue());
  bits.flip(100, queue());

  expect("the set bits", bits_set_in(bits), {0, 63, 64, 100, 129});
}

CHECK(BitsetCounts) {
  Bitset bits(point_number(), queue());
  expect("none() at first", bits.none(queue()), true);

  bits.set(0, queue());
  bits.set(bits.size() - 1, queue());

  expect("count()", bits.count(queue()), 2);
  expect("any()", bits.any(queue()), true);
  bits.reset(queue());
  expect("count() after reset()", bits.count(queue()), 0);
}

CHECK(BitsetTellsItsSize) {
  const Bitset bits(130, queue());

  expect("size()", bits.size(), 130);
  expect("empty()", bits.empty(), false);
  expect("empty() of no bits", Bitset(0, queue()).empty(), true);
  expect_that("max_size()", bits.max_size() == device().max_memory_alloc_size() / 8 * 64, "the largest buffer's bits");
  expect_that("the allocator's context", bits.get_allocator().get_context() == context(), "the queue's");
}

CHECK(BitsetHasJustEnoughBlocks) {
  Bitset bits(130, queue());
  expect("the blocks of 130 bits", bits.num_blocks(), 3);

  bits.resize(64, queue());

  expect("the blocks after a resize to 64", bits.num_blocks(), 1);
}

CHECK(BitsetGrowsWithZeros) {
  Bitset bits(16, queue());
  bits.set(15, queue());

  bits.resize(200, queue());

  expect("size()", bits.size(), 200);
  expect("the set bits", bits_set_in(bits), {15});
}

CHECK(BitsetForgetsBitsThatWereCutOff) {
  Bitset bits(16, queue());
  bits.set(2, queue());
  bits.set(15, queue());

  bits.resize(8, queue());
  bits.resize(16, queue());

  expect("the set bits", bits_set_in(bits), {2});
}

CHECK(BitsetCopiesAreIndependent) {
  Bitset original(70, queue());
  Bitset assigned(8, queue());
  original.set(69, queue());
  queue().finish();

  Bitset copy(original);
  assigned = original;
  original.flip(69, queue());

  expect("the copy", bits_set_in(copy), {69});
  expect("the assigned copy", bits_set_in(assigned), {69});
}

CHECK(BitsetClears) {
  Bitset bits(70, queue());

  bits.clear();

  expect("size()", bits.size(), 0);
  expect("num_blocks()", bits.num_blocks(), 0);
}

}  // namespace checks
