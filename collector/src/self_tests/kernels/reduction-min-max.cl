// Two reductions in one loop, in groups of any size.
kernel void reduction_min_max(global const uint *values, global uint *bounds, local uint *low, local uint *high) {
    uint item = get_local_id(0);
    low[item] = high[item] = values[get_global_id(0)];
    uint left = get_local_size(0);
    while (left > 1) {
        uint kept = (left + 1) / 2;
        barrier(CLK_LOCAL_MEM_FENCE);
        if (item + kept < left) {
            low[item] = min(low[item], low[item + kept]);
            high[item] = max(high[item], high[item + kept]);
        }
        left = kept;
    }
    if (item == 0) {
        bounds[2 * get_group_id(0)] = low[0];
        bounds[2 * get_group_id(0) + 1] = high[0];
    }
}
