kernel void vector_add(global const float* a, global const float* b, global float* sum, int count) {
  const int index = get_global_id(0);
  if (index < count) sum[index] = a[index] + b[index];
}

// One work-item for each bin, so that no atomics are needed.
kernel void histogram(global const int* values, int count, global int* bins) {
  const int bin = get_global_id(0);
  int found = 0;
  for (int index = 0; index < count; ++index) found += values[index] == bin;
  bins[bin] = found;
}

// One sum for each work-group, whose size is a power of two.
kernel void reduce(global const int* values, int count, global int* sums, local int* scratch) {
  const int item = get_local_id(0);
  scratch[item] = get_global_id(0) < count ? values[get_global_id(0)] : 0;
  for (int half_size = get_local_size(0) / 2; half_size > 0; half_size /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (item < half_size) scratch[item] += scratch[item + half_size];
  }
  if (item == 0) sums[get_group_id(0)] = scratch[0];
}

// One round of an inclusive scan. The host doubles `distance` from 1 and swaps the buffers.
kernel void scan_round(global const int* before, global int* after, int distance) {
  const int index = get_global_id(0);
  after[index] = before[index] + (index >= distance ? before[index - distance] : 0);
}

// Square work-groups, each moving one tile through local memory.
kernel void transpose(global const int* matrix, global int* result, int rows, int columns, local int* tile) {
  const int side = get_local_size(0);
  const int x = get_local_id(0);
  const int y = get_local_id(1);
  const int first_column = get_group_id(0) * side;
  const int first_row = get_group_id(1) * side;
  if (first_row + y < rows && first_column + x < columns) {
    tile[y * side + x] = matrix[(first_row + y) * columns + first_column + x];
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  if (first_column + y < columns && first_row + x < rows) {
    result[(first_column + y) * rows + first_row + x] = tile[x * side + y];
  }
}

kernel void matrix_product(global const float* a, global const float* b, global float* product, int inner) {
  const int column = get_global_id(0);
  const int row = get_global_id(1);
  const int columns = get_global_size(0);
  float sum = 0;
  for (int index = 0; index < inner; ++index) sum += a[row * inner + index] * b[index * columns + column];
  product[row * columns + column] = sum;
}

// A 3 by 3 filter. The input is two pixels wider and higher than the result.
kernel void convolve(global const float* input, constant float* weights, global float* result) {
  const int x = get_global_id(0);
  const int y = get_global_id(1);
  const int width = get_global_size(0);
  float sum = 0;
  for (int tap = 0; tap < 9; ++tap) sum += weights[tap] * input[(y + tap / 3) * (width + 2) + x + tap % 3];
  result[y * width + x] = sum;
}
