// A histogram of the values' last three bits, counted in local memory by each group.
kernel void atomics_local(global const uint *values, volatile global uint *histogram) {
    volatile local uint bins[8];
    uint item = get_local_id(0), items = get_local_size(0);
    for (uint bin = item; bin < 8; bin += items) bins[bin] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    atomic_inc(&bins[values[get_global_id(0)] % 8]);
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint bin = item; bin < 8; bin += items) atomic_add(&histogram[bin], bins[bin]);
}
