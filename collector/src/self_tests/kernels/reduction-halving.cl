// The upper half is added to the lower, until one value is left.
kernel void reduction_halving(global const uint *values, global uint *sums, local uint *partial) {
    uint item = get_local_id(0);
    partial[item] = values[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint stride = get_local_size(0) / 2; stride > 0; stride /= 2) {
        if (item < stride) partial[item] += partial[item + stride];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (item == 0) sums[get_group_id(0)] = partial[0];
}
