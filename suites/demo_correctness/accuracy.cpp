// Built-in functions against the specification's error bounds. A wrapper that adds a relaxing option fails here.
#include "verdicts.hpp"

namespace clcompat {
namespace {

struct Function {
  std::string expression;
  double (*exact)(double, double);
  double ulps;
};

Points<Function> math_functions() {
  return {{"multiply", {"x*y", [](double x, double y) { return x * y; }, 0.5}, rule("fp.basic")},
          {"divide", {"x/y", [](double x, double y) { return x / y; }, 2.5}, rule("fp.divide")},
          {"sqrt", {"sqrt(x)", [](double x, double) { return std::sqrt(x); }, 3}, rule("fp.divide")},
          {"exp", {"exp(x)", [](double x, double) { return std::exp(x); }, 3}, rule("fp.functions")},
          {"sin", {"sin(x)", [](double x, double) { return std::sin(x); }, 4}, rule("fp.functions")},
          {"floor", {"floor(x)", [](double x, double) { return std::floor(x); }, 0}, rule("fp.exact")}};
}

constexpr std::size_t sample_count = 512;

Floats apply_function(const std::string& expression, BuildOptions options, const Floats& xs, const Floats& ys) {
  options.push_back("-D FUNCTION=" + expression);
  const auto out = context().output(xs.size());
  queue().launch(shared_program("math", options).kernel("apply"),
                 {context().buffer(bytes_of(xs)), context().buffer(bytes_of(ys)), out}, {{xs.size()}});
  return queue().read_floats(out);
}

}  // namespace

SWEEP(DemoCorrectness, FunctionMeetsItsBound, math_functions(), needs(full_profile)) {
  const auto xs = random_floats(sample_count, 1, 20, 1);
  const auto ys = random_floats(sample_count, 1, 20, 2);
  std::vector<Reference> references;
  for (std::size_t index = 0; index < sample_count; ++index) {
    const double exact = point.exact(xs[index], ys[index]);
    references.push_back({exact, point.ulps * ulp_of(exact)});
  }

  expect_close(apply_function(point.expression, {}, xs, ys), references);
}

CASE(DemoCorrectness, RelaxedSineMeetsItsBound, rule("fp.relaxed"), needs(opencl_c(300)), needs(full_profile)) {
  const auto xs = random_floats(sample_count, -3.14F, 3.14F);
  std::vector<Reference> references;
  for (const double x : xs) references.push_back({std::sin(x), 1.0 / (1 << 11)});

  expect_close(apply_function("sin(x)", {"-cl-std=CL3.0", "-cl-fast-relaxed-math"}, xs, xs), references);
}

CASE(DemoCorrectness, DoubleDivisionIsCorrectlyRounded, rule("fp.double"), needs(doubles)) {
  const std::vector<double> a{1, 2, 1e300, -7, 0.1};
  const std::vector<double> b{3, 7, 1e-3, 9, 0.3};
  const auto out = context().output(2 * a.size());

  queue().launch(kernel("doubles", "divide"), {context().buffer(bytes_of(a)), context().buffer(bytes_of(b)), out},
                 {{a.size()}});

  note("correct: 5 values, largest error 0");
  EXPECT_THAT(values_of<double>(queue().read(out)),
              ElementsAre(a[0] / b[0], a[1] / b[1], a[2] / b[2], a[3] / b[3], a[4] / b[4]));
}

}  // namespace clcompat
