typedef struct {
    uchar small;
    uint large;
    uint2 pair;
} Padded;

constant uint PRIMES[4] = {2, 3, 5, 7};

// The same layout must hold for a structure passed by value, and for one in constant memory.
kernel void structures(Padded by_value, constant Padded *in_memory, global uint *out) {
    out[0] = by_value.small;
    out[1] = by_value.large;
    out[2] = by_value.pair.y;
    out[3] = in_memory->large;
    out[4] = PRIMES[in_memory->small];
    out[5] = sizeof(Padded);
}
