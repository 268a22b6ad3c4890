size_t flat_index(void) {
  const size_t x = get_global_id(0) - get_global_offset(0);
  const size_t y = get_global_id(1) - get_global_offset(1);
  const size_t z = get_global_id(2) - get_global_offset(2);
  return (z * get_global_size(1) + y) * get_global_size(0) + x;
}

// `items` guards the buffer against a wrapper that launches too many.
kernel void visit(global int* visits, int items) {
  if (flat_index() < items) visits[flat_index()] += 1;
}

// For each work-item and dimension: global id, local id, group id, global size, local size, groups and offset.
kernel void record_ids(global int* out, int items) {
  if (flat_index() >= items) return;
  global int* record = out + 21 * flat_index();
  for (uint dimension = 0; dimension < 3; ++dimension, record += 7) {
    record[0] = get_global_id(dimension);
    record[1] = get_local_id(dimension);
    record[2] = get_group_id(dimension);
    record[3] = get_global_size(dimension);
    record[4] = get_local_size(dimension);
    record[5] = get_num_groups(dimension);
    record[6] = get_global_offset(dimension);
  }
}

__attribute__((reqd_work_group_size(4, 1, 1))) kernel void groups_of_four(global int* sizes) {
  sizes[get_global_id(0)] = get_local_size(0);
}

__attribute__((work_group_size_hint(4, 1, 1))) kernel void hinted(global int* sizes) {
  sizes[get_global_id(0)] = get_local_size(0);
}

kernel void reverse_groups(global int* data, local int* scratch) {
  scratch[get_local_id(0)] = data[get_global_id(0)];
  barrier(CLK_LOCAL_MEM_FENCE);
  data[get_global_id(0)] = scratch[get_local_size(0) - 1 - get_local_id(0)];
}

kernel void uses_local_array(global int* data) {
  local int scratch[256];
  for (int index = get_local_id(0); index < 256; index += get_local_size(0)) scratch[index] = data[0] + index;
  barrier(CLK_LOCAL_MEM_FENCE);
  data[1 + get_global_id(0)] = scratch[data[0] & 255];
}
