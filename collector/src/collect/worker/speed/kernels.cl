// All the kernels of --speed, in one program because each build costs a good part of a second.
// The build defines FLOATS and, where there are doubles, DOUBLES: the vector types to compute in.

// Squaring keeps a compiler from folding the steps, and x * x - 1.5 stays between -1.5 and 0.75.
// Eight independent chains keep a processor's pipelines full.
#define ONCE(op) \
    a = op(a, a, k); b = op(b, b, k); c = op(c, c, k); d = op(d, d, k); \
    e = op(e, e, k); f = op(f, f, k); g = op(g, g, k); h = op(h, h, k);
#define TIMES_4(op) ONCE(op) ONCE(op) ONCE(op) ONCE(op)
#define TIMES_32(op) TIMES_4(op) TIMES_4(op) TIMES_4(op) TIMES_4(op) TIMES_4(op) TIMES_4(op) TIMES_4(op) TIMES_4(op)

#define ARITHMETIC(scalar, vector, op) \
kernel void scalar##_##op(global const vector *seeds, global vector *out, uint rounds) { \
    const vector k = (scalar)-1.5f; \
    scalar own = (scalar)get_global_id(0) * (scalar)1e-9f; \
    vector a = seeds[0] + own, b = seeds[1] + own, c = seeds[2] + own, d = seeds[3] + own; \
    vector e = seeds[4] + own, f = seeds[5] + own, g = seeds[6] + own, h = seeds[7] + own; \
    for (uint done = 0; done < rounds; done++) { \
        TIMES_32(op) \
    } \
    out[get_global_id(0)] = a + b + c + d + e + f + g + h; \
}

ARITHMETIC(float, FLOATS, mad)
#ifdef FLOAT_FMA
ARITHMETIC(float, FLOATS, fma)
#endif

#ifdef DOUBLES
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
ARITHMETIC(double, DOUBLES, mad)
#ifdef DOUBLE_FMA
ARITHMETIC(double, DOUBLES, fma)
#endif
#endif

// Each work-item handles 16 vectors, and neighbouring work-items handle neighbouring vectors.
size_t place(uint step) {
    return (get_group_id(0) * 16 + step) * get_local_size(0) + get_local_id(0);
}

// GPUs compress regular data, so this writes noise.
kernel void write_noise(global uint4 *data, global uint *unused) {
    for (uint step = 0; step < 16; step++) {
        uint4 noise = ((uint)place(step) * 4 + (uint4)(0, 1, 2, 3)) * 2654435761u;
        data[place(step)] = (noise ^ (noise >> 15)) * 2246822519u;
    }
}

kernel void read_all(global const uint4 *data, global uint *out) {
    uint4 sum = 0;
    #pragma unroll
    for (uint step = 0; step < 16; step++) sum += data[place(step)];
    // The reads cannot be left out, yet almost nothing is written. The first work-item shows that it ran.
    uint total = sum.x + sum.y + sum.z + sum.w;
    if (total == 1 || get_global_id(0) == 0) out[0] = total & 1;
}

kernel void nothing(void) {}
