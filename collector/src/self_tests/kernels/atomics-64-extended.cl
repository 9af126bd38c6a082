#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable

kernel void atomics_64_extended(volatile global ulong *counters) {
    ulong item = get_global_id(0);
    atom_max(&counters[0], (item << 32) + 1);
    atom_min(&counters[1], (item + 1) << 33);
    atom_or(&counters[2], 1ul << item % 61);
    atom_and(&counters[3], ~(1ul << item % 59));
}
