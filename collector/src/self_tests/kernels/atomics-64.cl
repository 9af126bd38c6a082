#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable

// Each sum carries from the lower 32 bits into the upper.
kernel void atomics_64(volatile global ulong *counters) {
    ulong item = get_global_id(0);
    atom_add(&counters[0], 0xFFFFFFF0ul + item);
    atom_sub(&counters[1], 0x80000001ul);
    atom_inc(&counters[2]);
    // Only one work-item can win this exchange.
    if (atom_cmpxchg(&counters[3], 0ul, 1ul << 40) == 0) atom_inc(&counters[4]);
}
