kernel void work_item_ids(global uint *out) {
    uint x = get_global_id(0) - get_global_offset(0);
    uint y = get_global_id(1) - get_global_offset(1);
    uint z = get_global_id(2) - get_global_offset(2);
    global uint *own = out + 9 * (x + get_global_size(0) * (y + get_global_size(1) * z));
    for (uint dimension = 0; dimension < 3; dimension++) {
        own[3 * dimension] = get_global_id(dimension);
        own[3 * dimension + 1] = get_group_id(dimension);
        own[3 * dimension + 2] = get_local_id(dimension);
    }
}
