// Random engines, against the C++ standard library's and the definition of Threefry.
#include <bit>
#include <random>

#include "fixtures.hpp"

namespace checks {

using RandomWords = std::vector<cl_uint>;

// Threefry-2x32 with 20 rounds, over the counters 0, 1, 2 and so on.
static RandomWords threefry_words(cl_uint seed, std::size_t count) {
  constexpr std::array turns{13, 15, 26, 6, 17, 29, 16, 24};
  const std::array<cl_uint, 3> keys{seed, 0, seed ^ 0x1BD11BDAU};
  RandomWords words;
  for (cl_uint counter = 0; words.size() < count; ++counter) {
    cl_uint left = counter + keys[0];
    cl_uint right = keys[1];
    for (cl_uint round = 1; round <= 20; ++round) {
      left += right;
      right = std::rotl(right, turns.at((round - 1) % 8)) ^ left;
      if (round % 4 != 0) continue;
      left += keys.at(round / 4 % 3);
      right += keys.at((round / 4 + 1) % 3) + round / 4;
    }
    words.insert(words.end(), {left, right});
  }
  words.resize(count);
  return words;
}

// Of the engine that the point names.
static RandomWords reference_words(cl_uint seed, std::size_t count, std::size_t skipped = 0) {
  RandomWords words(skipped + count);
  if (point.at(0) == "mt19937") std::ranges::generate(words, std::mt19937(seed));
  if (point.at(0) == "linear")
    std::ranges::generate(words, std::linear_congruential_engine<cl_uint, 1099087573, 0, 0>(seed));
  if (point.at(0) == "threefry") words = threefry_words(seed, words.size());
  return {words.end() - static_cast<std::ptrdiff_t>(count), words.end()};
}

template <class Action>
static void with_engine(cl_uint seed, Action action) {
  if (point.at(0) == "mt19937") action(compute::mt19937(queue(), seed));
  if (point.at(0) == "linear") action(compute::linear_congruential_engine<>(queue(), seed));
  if (point.at(0) == "threefry") action(compute::threefry_engine<>(queue(), seed));
}

template <class Engine>
static RandomWords next_words(Engine& engine, std::size_t count) {
  compute::vector<cl_uint> words(count, context());
  engine.generate(words.begin(), words.end(), queue());
  return on_host(words);
}

CHECK(EngineGivesItsSequence) {
  with_engine(42, [](auto engine) {
    expect_elements("the numbers", next_words(engine, point_number(1)), reference_words(42, point_number(1)));
  });
}

// An engine that reads past its state gives garbage, so the numbers are not shown.
CHECK(EngineGoesOnWhereItStopped) {
  with_engine(42, [](auto engine) {
    next_words(engine, point_number(1));

    expect_that("the second batch", next_words(engine, 8) == reference_words(42, 8, point_number(1)),
                "the next numbers");
  });
}

CHECK(EngineDiscards) {
  with_engine(42, [](auto engine) {
    engine.discard(point_number(1), queue());

    expect_that("the batch", next_words(engine, 8) == reference_words(42, 8, point_number(1)), "the next numbers");
  });
}

// Its sequence depends on the sizes of the batches, which nothing forbids.
CHECK(ThreefryDiscardsWhatItWouldGenerate) {
  compute::threefry_engine<> generating(queue());
  compute::threefry_engine<> discarding(queue());

  const auto first = next_words(generating, 9);
  const auto second = next_words(generating, 9);
  discarding.discard(9, queue());

  expect_elements("the numbers after discard()", next_words(discarding, 9), second);
  expect_that("the second batch", std::ranges::find_first_of(second, first) == second.end(), "new numbers");
}

CHECK(EngineStartsAgainWhenSeeded) {
  with_engine(42, [](auto engine) {
    next_words(engine, 5);

    engine.seed(7, queue());
    expect_elements("the numbers of a seed", next_words(engine, 8), reference_words(7, 8));
    engine.seed(queue());
    expect_elements("the numbers of the default seed", next_words(engine, 8),
                    reference_words(decltype(engine)::default_seed, 8));
  });
}

CHECK(EngineCopiesAreIndependent) {
  with_engine(42, [](auto engine) {
    auto copy = engine;
    decltype(engine) assigned(queue());

    assigned = engine;
    engine.seed(7, queue());

    expect_that("the copy's numbers", next_words(copy, 8) == reference_words(42, 8), "those of its own seed");
    expect_that("the assigned copy's numbers", next_words(assigned, 8) == reference_words(42, 8),
                "those of its own seed");
  });
}

CHECK(EngineFillsOnlyItsRange) {
  with_engine(42, [](auto engine) {
    auto words = on_device(RandomWords(12));

    engine.generate(words.begin() + 2, words.end() - 2, queue());

    auto expected = reference_words(42, 8);
    expected.insert(expected.begin(), 2, 0);
    expected.resize(12);
    expect_that("the vector", on_host(words) == expected, "the numbers between two zeros on each side");
  });
}

CHECK(EngineFillsAnEmptyRange) {
  with_engine(42, [](auto engine) {
    next_words(engine, 0);

    expect_elements("the numbers that follow", next_words(engine, 8), reference_words(42, 8));
  });
}

CHECK(EngineTransformsItsNumbers) {
  with_engine(42, [](auto engine) {
    BOOST_COMPUTE_FUNCTION(cl_uint, last_digits, (cl_uint word), { return word % 1000; });
    auto words = on_device(RandomWords(10));

    engine.generate(words.begin() + 1, words.end() - 1, last_digits, queue());

    RandomWords expected(10);
    std::ranges::transform(reference_words(42, 8), expected.begin() + 1, [](cl_uint word) { return word % 1000; });
    expect_elements("the numbers", on_host(words), expected);
  });
}

}  // namespace checks
