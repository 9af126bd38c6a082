// Neighbours add up in pairs, then in fours, and so on.
kernel void local_reduction(global float *values) {
    local float sums[256];
    int item = get_local_id(0);
    sums[item] = values[item];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint stride = 1; stride < get_local_size(0); stride *= 2) {
        if (get_local_id(0) + stride < get_local_size(0) && get_local_id(0) % (2 * stride) == 0) {
            sums[item] += sums[item + stride];
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (item == 0) values[0] = sums[0];
}
