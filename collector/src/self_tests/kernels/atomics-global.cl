// The counters start at 0, but [4] and [6] at 0xFFFFFFFF.
kernel void atomics_global(volatile global uint *counters) {
    uint item = get_global_id(0);
    atomic_add(&counters[0], item);
    atomic_inc(&counters[1]);
    atomic_sub(&counters[2], 3u);
    atomic_max(&counters[3], item + 5);
    atomic_min(&counters[4], item + 5);
    atomic_or(&counters[5], 1u << item % 31);
    atomic_and(&counters[6], ~(1u << item % 29));
    atomic_xor(&counters[7], item * item);
    // Only one work-item can win this exchange.
    if (atomic_cmpxchg(&counters[8], 0u, 1u) == 0) atomic_inc(&counters[9]);
}
