// Distributions, by the statistics of seeded samples. Each bound is at least four standard errors wide.
#include "fixtures.hpp"

namespace checks {

constexpr std::size_t sample_size = 4000;
constexpr int never_drawn = -1000;

template <class Value, class Distribution>
static std::vector<Value> sample_of(Distribution& distribution, std::size_t count = sample_size,
                                    std::ptrdiff_t margin = 0) {
  compute::default_random_engine engine(queue());
  auto values = on_device(std::vector<Value>(count + 2 * margin, static_cast<Value>(never_drawn)));
  distribution.generate(values.begin() + margin, values.end() - margin, engine, queue());
  return on_host(values);
}

template <class Value, class Predicate>
static void expect_share(const char* subject, const std::vector<Value>& sample, double expected, Predicate holds) {
  const auto share = static_cast<double>(std::ranges::count_if(sample, holds)) / static_cast<double>(sample.size());
  const double allowed = expected == 0 || expected == 1 ? 0 : 0.035;
  expect_that(subject, std::abs(share - expected) <= allowed, ("about " + shown(expected)).c_str(), shown(share));
}

CHECK(UniformIntegersCoverTheirRange) {
  compute::uniform_int_distribution<int> distribution(-2, 2);

  const auto sample = sample_of<int>(distribution);

  expect("a() and b()", std::vector{distribution.a(), distribution.b()}, {-2, 2});
  expect_share("the share within the range", sample, 1, [](int x) { return -2 <= x && x <= 2; });
  for (int value = -2; value <= 2; ++value)
    expect_share("a value's share", sample, 0.2, [=](int x) { return x == value; });
}

// Ends a loop that would otherwise draw for ever.
struct RationedEngine : compute::threefry_engine<> {
  using threefry_engine::threefry_engine;
  struct Spent {};
  int batches_left = 40;

  template <class... Arguments>
  void generate(Arguments&&... arguments) {
    if (batches_left-- == 0) throw Spent{};
    threefry_engine::generate(arguments...);
  }
};

static void expect_wide_range_covered(compute::uniform_int_distribution<> distribution) {
  RationedEngine engine(queue());
  auto values = on_device(std::vector<cl_uint>(100));

  try {
    distribution.generate(values.begin(), values.end(), engine, queue());
  } catch (const RationedEngine::Spent&) {
    return expect_that("the drawing", false, "an end within 40 batches");
  }

  const auto [least, most] = std::ranges::minmax(on_host(values));
  const auto top = distribution.b();
  expect_that("the extremes", least < top / 4 && top / 4 * 3 < most && most <= top, "near the ends of the range");
}

CHECK(UniformIntegersCoverTheWholeTypeByDefault) { expect_wide_range_covered(compute::uniform_int_distribution<>()); }

// Three in ten numbers must be drawn again for this range.
CHECK(UniformIntegersOfAWideRangeArrive) {
  expect_wide_range_covered(compute::uniform_int_distribution<>(0, 3'000'000'000));
}

CHECK(UniformRealsCoverTheirRange) {
  compute::uniform_real_distribution<float> distribution(-1.5F, 2.5F);

  const auto sample = sample_of<float>(distribution);

  expect("a() and b()", std::vector{distribution.a(), distribution.b()}, {-1.5F, 2.5F});
  expect_share("the share within the range", sample, 1, [](float x) { return -1.5F <= x && x < 2.5F; });
  expect_share("the first quarter's share", sample, 0.25, [](float x) { return x < -0.5F; });
  expect_share("the last quarter's share", sample, 0.25, [](float x) { return x >= 1.5F; });
}

CHECK(NormalNumbersHaveTheirMeanAndDeviation) {
  compute::normal_distribution<float> distribution(5, 2);

  const auto sample = sample_of<float>(distribution);

  expect("mean() and stddev()", std::vector{distribution.mean(), distribution.stddev()}, {5, 2});
  expect("min() and max()", std::vector{distribution.min(), distribution.max()}, {-INFINITY, INFINITY});
  expect_share("the share below the mean", sample, 0.5, [](float x) { return x < 5; });
  expect_share("the share within one deviation", sample, 0.683, [](float x) { return std::abs(x - 5) < 2; });
  expect_share("the share within seven", sample, 1, [](float x) { return std::abs(x - 5) < 14; });
}

template <class Value, class Distribution>
static void expect_range_filled(Distribution distribution) {
  const auto count = point_number(1);
  const auto margin = point_number(2);
  std::string written;
  for (const auto value : sample_of<Value>(distribution, count, static_cast<std::ptrdiff_t>(margin)))
    written += value == never_drawn ? '-' : 'x';
  expect("the written elements", written,
         std::string(margin, '-') + std::string(count, 'x') + std::string(margin, '-'));
}

// The point has the length, and the margin on each side.
CHECK(DistributionFillsJustItsRange) {
  if (point.at(0) == "normal") expect_range_filled<float>(compute::normal_distribution<float>(5, 2));
  if (point.at(0) == "real") expect_range_filled<float>(compute::uniform_real_distribution<float>(-1.5F, 2.5F));
  if (point.at(0) == "int") expect_range_filled<int>(compute::uniform_int_distribution<int>(-2, 2));
  if (point.at(0) == "bernoulli") expect_range_filled<int>(compute::bernoulli_distribution<float>());
  if (point.at(0) == "discrete") expect_range_filled<int>(compute::discrete_distribution<int>());
}

// The point is in per cent.
CHECK(BernoulliTrialsHaveTheirProbability) {
  const auto probability = static_cast<float>(point_number()) / 100;
  compute::bernoulli_distribution<float> distribution(probability);

  const auto sample = sample_of<int>(distribution);

  expect("p()", distribution.p(), probability);
  expect_share("the share of true", sample, probability, [](int x) { return x == 1; });
  expect_share("the share of false", sample, 1 - probability, [](int x) { return x == 0; });
}

CHECK(DiscreteNumbersFollowTheirWeights) {
  const std::vector<int> weights{1, 0, 5, 2};
  compute::discrete_distribution<int> distribution(weights.begin(), weights.end());

  const auto sample = sample_of<int>(distribution);

  expect("probabilities()", distribution.probabilities(), {0.125, 0, 0.625, 0.25});
  expect("min() and max()", std::vector{distribution.min(), distribution.max()}, {0, 3});
  for (int value = 0; value < 4; ++value)
    expect_share("a value's share", sample, weights[value] / 8.0, [=](int x) { return x == value; });
}

}  // namespace checks
