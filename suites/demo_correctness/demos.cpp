// The programs that people try first. Outputs start as poison, so a kernel that never ran cannot pass.
#include <bit>
#include <numeric>

#include "verdicts.hpp"

namespace clcompat {
namespace {

constexpr double rounding = 1.0 / (1 << 24);

Traits demo_forms() { return each_form("launch", {"default", "functor"}); }

Points<int> demo_devices() { return {{"real", 0}, {"small_gpu", 0, posing_as("small-gpu")}}; }

std::size_t rounded_up(std::size_t count, std::size_t multiple) { return (count + multiple - 1) / multiple * multiple; }

void expect_vector_add(const Context& owner, const Queue& on, const Kernel& add) {
  constexpr int count = 5000;
  const auto a = random_floats(count, -100, 100, 1);
  const auto b = random_floats(count, -100, 100, 2);
  const auto sum = owner.output(count);

  on.launch(add, {owner.buffer(bytes_of(a), CL_MEM_READ_ONLY), owner.buffer(bytes_of(b), CL_MEM_READ_ONLY), sum, count},
            {{count}});

  std::vector<Reference> references(count);
  for (int index = 0; index < count; ++index) references[index] = {a[index] + b[index], 0};
  expect_close(on.read_floats(sum), references);
}

void expect_histogram(const Bytes& host_array) {
  constexpr int bin_count = 64;
  const auto values = values_of<std::int32_t>(host_array);
  const auto bins = context().output(bin_count);

  queue().launch(kernel("demos", "histogram"), {context().buffer(host_array), static_cast<int>(values.size()), bins},
                 {{bin_count}});

  Ints expected(bin_count);
  for (const int value : values) ++expected.at(value);
  expect_exact(queue().read_ints(bins), expected);
}

// A sum of n products may round once for each operation, fused or not.
Reference sum_of_products(const Floats& left, const Floats& right) {
  double sum = 0;
  double magnitude = 0;
  for (std::size_t index = 0; index < left.size(); ++index) {
    sum += double{left[index]} * right[index];
    magnitude += std::abs(double{left[index]} * right[index]);
  }
  return {sum, static_cast<double>(left.size() + 1) * rounding * magnitude};
}

Ints transposed(const Ints& matrix, std::size_t columns) {
  const auto rows = matrix.size() / columns;
  Ints result(matrix.size());
  for (std::size_t index = 0; index < matrix.size(); ++index)
    result[index % columns * rows + index / columns] = matrix[index];
  return result;
}

// A wrong result for one number is hardly the fault of the driver's compiler.
Points<std::size_t> lengths() {
  return {{"1", 1, wrapper_only()}, {"100", 100, wrapper_kernels()}, {"4099", 4099, wrapper_kernels()}};
}

}  // namespace

SWEEP(DemoCorrectness, VectorAdd, demo_devices(), rules({"fp.basic", "queue.in-order"}),
      scenario("is-this-output-correct"), demo_forms()) {
  expect_vector_add(context(), queue(), kernel("demos", "vector_add"));
}

CASE(DemoCorrectness, VectorAddOnEachDeviceOfAContext, rule("fp.basic"), scenario("is-this-output-correct"),
     two_devices()) {
  const auto both = new_context({device_handle(), second_device()});
  const auto add = plainly_built(both, source("demos")).kernel("vector_add");

  for (const auto& member : {device_handle(), second_device()}) expect_vector_add(both, both.queue_on(member), add);
}

CASE(DemoCorrectness, VectorAddInTheWrappersContainers, rule("fp.basic"),
     each_form("create_buffer", {"default", "typed", "from_host"})) {
  expect_vector_add(context(), queue(), kernel("demos", "vector_add"));
}

CASE(DemoCorrectness, Histogram, rule("wrapper.unchanged"), scenario("histogram-too-large"), demo_forms()) {
  expect_histogram(bytes_of(random_ints(1000, 0, 63)));
}

CASE(DemoCorrectness, HistogramOf64BitValuesSeesTheirHalves, rule("wrapper.unchanged"),
     scenario("histogram-too-large")) {
  // A buffer has no element type, so the kernel reads each value and then a zero, as it would in C.
  const auto values = random_ints(1000, 0, 63);

  expect_histogram(bytes_of(std::vector<std::int64_t>(values.begin(), values.end())));
}

CASE(DemoCorrectness, HistogramCountOf64BitsIsRefused, rule("arg.size"), scenario("histogram-too-large")) {
  const auto histogram = kernel("demos", "histogram");

  EXPECT_THAT(TRY(histogram.set_arg(1, {"long", bytes_of_value(std::int64_t{1000})})), FailsWith(CL_INVALID_ARG_SIZE));
}

SWEEP(DemoCorrectness, Reduction, demo_devices(), rule("arg.local"),
      each_form("launch", {"default", "functor", "in_groups"})) {
  const auto reduce = kernel("demos", "reduce");
  const auto group = std::bit_floor(std::min<std::size_t>(reduce.largest_group(), 64));
  const auto values = random_ints(1000, -1000, 1000);
  const auto items = rounded_up(values.size(), group);
  const auto sums = context().output(items / group);

  queue().launch(reduce, {context().buffer(bytes_of(values)), 1000, sums, Arg::local(4 * group)}, {{items}, {{group}}});

  Ints expected(items / group);
  for (std::size_t index = 0; index < values.size(); ++index) expected[index / group] += values[index];
  expect_exact(queue().read_ints(sums), expected);
}

CASE(DemoCorrectness, Scan, rules({"queue.in-order", "arg.copied"}), demo_forms()) {
  auto values = random_ints(1000, -1000, 1000);
  const auto round = kernel("demos", "scan_round");
  auto before = context().buffer(bytes_of(values));
  auto after = context().output(values.size());

  for (int distance = 1; distance < 1000; distance *= 2) {
    queue().launch(round, {before, after, distance}, {{values.size()}});
    std::swap(before, after);
  }

  std::inclusive_scan(values.begin(), values.end(), values.begin());
  expect_exact(queue().read_ints(before), values);
}

SWEEP(DemoCorrectness, Transpose, demo_devices(), rule("ndrange.ids"),
      each_form("launch", {"default", "functor", "in_groups"})) {
  constexpr int rows = 37;
  constexpr int columns = 21;
  const auto transpose = kernel("demos", "transpose");
  const auto side = std::min<std::size_t>(8, static_cast<std::size_t>(std::sqrt(transpose.largest_group())));
  const auto matrix = counting(rows * columns);
  const auto result = context().output(matrix.size());

  queue().launch(transpose, {context().buffer(bytes_of(matrix)), result, rows, columns, Arg::local(4 * side * side)},
                 {{rounded_up(columns, side), rounded_up(rows, side)}, {{side, side}}});

  expect_exact(queue().read_ints(result), transposed(matrix, columns));
}

CASE(DemoCorrectness, MatrixProduct, rule("fp.basic"), demo_forms()) {
  constexpr int rows = 13;
  constexpr int inner = 29;
  constexpr int columns = 17;
  const auto a = random_floats(rows * inner, -1, 1, 1);
  const auto b = random_floats(inner * columns, -1, 1, 2);
  const auto product = context().output(rows * columns);

  queue().launch(kernel("demos", "matrix_product"),
                 {context().buffer(bytes_of(a)), context().buffer(bytes_of(b)), product, inner}, {{columns, rows}});

  std::vector<Reference> references;
  for (int cell = 0; cell < rows * columns; ++cell) {
    Floats row(inner);
    Floats column(inner);
    for (int index = 0; index < inner; ++index)
      std::tie(row[index], column[index]) =
          std::pair(a[cell / columns * inner + index], b[index * columns + cell % columns]);
    references.push_back(sum_of_products(row, column));
  }
  expect_close(queue().read_floats(product), references);
}

CASE(DemoCorrectness, Convolution, rule("fp.basic"), demo_forms()) {
  constexpr int width = 31;
  constexpr int height = 18;
  const auto input = random_floats((width + 2) * (height + 2), 0, 255, 1);
  const auto weights = random_floats(9, -1, 1, 2);
  const auto result = context().output(width * height);

  queue().launch(kernel("demos", "convolve"),
                 {context().buffer(bytes_of(input)), context().buffer(bytes_of(weights)), result}, {{width, height}});

  std::vector<Reference> references;
  for (int pixel = 0; pixel < width * height; ++pixel) {
    Floats window(9);
    for (int tap = 0; tap < 9; ++tap)
      window[tap] = input[(pixel / width + tap / 3) * (width + 2) + pixel % width + tap % 3];
    references.push_back(sum_of_products(window, weights));
  }
  expect_close(queue().read_floats(result), references);
}

SWEEP(DemoCorrectness, OwnReduce, lengths(), rule("wrapper.algorithms"), in_form("reduce", "default")) {
  const auto numbers = random_ints(point, -1000, 1000);

  expect_exact({queue().reduce(numbers)}, {std::reduce(numbers.begin(), numbers.end())});
}

CASE(DemoCorrectness, OwnReduceWaitsForItsKernelOutOfOrder, rule("wrapper.algorithms"), wrapper_only(),
     in_form("reduce", "default"), needs(out_of_order_queues)) {
  const auto unordered = context().queue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);

  const auto seen = observe([&] { unordered.reduce(counting(100)); });
  unordered.finish();

  // The sum would be wrong only now and then, so the calls are judged.
  bool running = false;
  for (const auto& call : seen.all()) {
    const bool waits =
        call.name == "clFinish" || call.name == "clWaitForEvents" || call.name.starts_with("clEnqueueBarrier");
    if (waits || !call.args.value("event_wait_list", Json()).empty()) running = false;
    expect_of_call(!running || call.name != "clEnqueueReadBuffer", call.name, "a wait for the kernel", "none");
    if (call.name == "clEnqueueNDRangeKernel" || call.name == "clEnqueueTask") running = true;
  }
}

SWEEP(DemoCorrectness, OwnScan, lengths(), rule("wrapper.algorithms"), each_form("scan", {"default", "exclusive"})) {
  const auto numbers = random_ints(point, -1000, 1000);
  Ints sums(point);
  std::inclusive_scan(numbers.begin(), numbers.end(), sums.begin());
  if (form_of("scan") == "exclusive") std::exclusive_scan(numbers.begin(), numbers.end(), sums.begin(), 0);

  expect_exact(queue().scan(numbers), sums);
}

CASE(DemoCorrectness, OwnSort, rule("wrapper.algorithms"), wrapper_kernels(),
     each_form("sort", {"default", "bitonic"})) {
  auto numbers = random_ints(256, 0, 1000);

  const auto sorted = queue().sort(numbers);

  std::ranges::sort(numbers);
  expect_exact(sorted, numbers);
}

CASE(DemoCorrectness, OwnTranspose, rule("wrapper.algorithms"), wrapper_kernels(), in_form("transpose", "default")) {
  const auto matrix = counting(37 * 21);

  expect_exact(queue().transpose(matrix, 21), transposed(matrix, 21));
}

CASE(DemoCorrectness, OwnBitonicSortOfOneNumber, rule("wrapper.algorithms"), wrapper_kernels(),
     in_form("sort", "bitonic")) {
  expect_exact(queue().sort({7}), {7});
}

}  // namespace clcompat
