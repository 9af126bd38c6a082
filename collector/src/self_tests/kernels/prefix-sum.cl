kernel void prefix_sum(global uint *values, local uint *sums) {
    uint item = get_local_id(0);
    sums[item] = values[item];
    for (uint stride = 1; stride < get_local_size(0); stride *= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        uint earlier = item >= stride ? sums[item - stride] : 0;
        barrier(CLK_LOCAL_MEM_FENCE);
        sums[item] += earlier;
    }
    values[item] = sums[item];
}
