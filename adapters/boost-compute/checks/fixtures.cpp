#include "fixtures.hpp"

#include <random>

namespace checks {

compute::device device() { return compute::system::platforms().at(platform_index).devices().at(device_index); }

compute::context& context() {
  static compute::context shared(device());
  return shared;
}

compute::command_queue& queue() {
  static compute::command_queue shared(context(), device());
  return shared;
}

std::vector<int> random_ints(std::size_t count, int least, int most, unsigned seed) {
  std::mt19937 generator(seed);
  std::vector<int> numbers(count);
  for (auto& number : numbers) number = least + static_cast<int>(generator() % (most - least + 1));
  return numbers;
}

std::optional<int> code_of_exception() {
  try {
    throw;
  } catch (const compute::opencl_error& error) {
    return error.error_code();
  } catch (...) {
    return std::nullopt;
  }
}

}  // namespace checks
