// Elements other than scalars: vector types, pairs, tuples, complex numbers and structs.
#include <complex>

#include "algorithm_fixtures.hpp"

// Its 12 bytes are no size of a pattern that OpenCL fills with.
struct Parcel {
  int number;
  float weight;
  int shelf;
  bool operator==(const Parcel&) const = default;
};

BOOST_COMPUTE_ADAPT_STRUCT(Parcel, Parcel, (number, weight, shelf))

namespace checks::algorithms {

CHECK(VectorTypeOnTheHost) {
  compute::int4_ vector(7);
  expect("one value for all", vector == compute::int4_(7, 7, 7, 7), true);
  vector = compute::int4_(1, 2, 3, 4);
  vector[2] = 9;

  expect("the size", vector.size(), 4);
  expect_elements("the components", Ints{vector.x, vector.y, vector.z, vector.w}, {1, 2, 9, 4});
  expect("!= where the last differs", vector != compute::int4_(1, 2, 9, 5), true);
  expect("the text", shown(vector), "int4(1, 2, 9, 4)");
}

CHECK(ComponentsOfVectors) {
  const std::vector<compute::int4_> vectors{{1, 2, 3, 4}, {5, 6, 7, 8}};
  expect_elements("get", transformed(vectors, compute::get<2>()), {3, 7});
  expect_elements("a swizzle", transformed<compute::int2_>(vectors, compute::field<compute::int2_>("wx")),
                  {{4, 1}, {8, 5}});
}

CHECK(FindComparesWholeVectors) {
  const auto range = source_of<compute::int2_>({{1, 0}, {0, 2}, {1, 2}});
  range.expect_position("the position", compute::find(range.begin(), range.end(), compute::int2_(1, 2), queue()), 2);
}

CHECK(MembersOfPairs) {
  const std::vector<std::pair<int, float>> pairs{{1, 0.5F}, {2, 1.5F}};
  expect_elements("get", transformed(pairs, compute::get<0>()), {1, 2});
  expect_elements("field", transformed<float>(pairs, compute::field<float>("second")), {0.5F, 1.5F});
}

// The guards leave room for a kernel that takes the pair to be larger.
CHECK(PairWithAVectorType) {
  const Range<std::pair<int, compute::int2_>> pairs({{1, {2, 3}}}, 0);
  const auto seconds = room_for<compute::int2_>(1);
  compute::transform(pairs.begin(), pairs.end(), seconds.begin(), compute::get<1>(), queue());
  seconds.expect_values("the second member", {{2, 3}});
}

template <class Small>
static void expect_last_member() {
  const Range<boost::tuple<Small, Small, int>> tuples({boost::tuple<Small, Small, int>(1, 2, 300)}, 0);
  const auto members = room_for(1);
  compute::transform(tuples.begin(), tuples.end(), members.begin(), compute::get<2>(), queue());
  expect_that("the last member", members.values() == Ints{300}, "300");
}

CHECK(MemberOfATuple) { point.at(0) == "int" ? expect_last_member<int>() : expect_last_member<cl_short>(); }

CHECK(ComplexNumbers) {
  using Complex = std::complex<float>;
  const std::vector<Complex> numbers{{1, 2}, {-3, 4}};
  const auto input = source_of(numbers);

  expect_elements("real", transformed<float>(numbers, compute::real<float>()), {1, -3});
  expect_elements("imag", transformed<float>(numbers, compute::imag<float>()), {2, 4});
  expect_elements("conj", transformed<Complex>(numbers, compute::conj<float>()), {{1, -2}, {-3, -4}});
  const auto products = room_for<Complex>(2);
  compute::adjacent_difference(input.begin(), input.end(), products.begin(), compute::multiplies<Complex>(), queue());
  expect("the product", products.values().at(1), numbers[1] * numbers[0]);
}

CHECK(FillWithAStruct) {
  const auto range = room_for<Parcel>(5);
  compute::fill(range.begin(), range.end(), Parcel{1, 2.5F, -3}, queue());
  expect_that("the elements", range.values() == std::vector(5, Parcel{1, 2.5F, -3}), "copies of the struct");
}

CHECK(SortOfStructs) {
  BOOST_COMPUTE_FUNCTION(bool, lighter, (Parcel left, Parcel right), { return left.weight < right.weight; });
  std::vector<Parcel> parcels, expected;
  for (const int number : counting(600)) {
    expected.push_back({number, static_cast<float>(number), -number});
    const int mixed = number * 7 % 600;
    parcels.push_back({mixed, static_cast<float>(mixed), -mixed});
  }
  const Range range(parcels);

  compute::sort(range.begin(), range.end(), lighter, queue());

  expect_that("the elements", range.values() == expected, "sorted by weight");
}

}  // namespace checks::algorithms
