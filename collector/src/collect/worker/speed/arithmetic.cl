// The build defines VECTOR, the type to compute in, SCALAR, the type of its components, and OPERATION: mad or fma.
#ifdef NEEDS_FP64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

// Squaring keeps a compiler from folding the steps, and x * x - 1.5 stays between -1.5 and 0.75.
// Eight independent chains keep a processor's pipelines full.
#define K ((VECTOR)((SCALAR)-1.5f))
#define STEP(x) x = OPERATION(x, x, K);
#define ONCE STEP(a) STEP(b) STEP(c) STEP(d) STEP(e) STEP(f) STEP(g) STEP(h)
#define TIMES_4 ONCE ONCE ONCE ONCE
#define TIMES_32 TIMES_4 TIMES_4 TIMES_4 TIMES_4 TIMES_4 TIMES_4 TIMES_4 TIMES_4

kernel void arithmetic(global const VECTOR *seeds, global VECTOR *out, uint rounds) {
    SCALAR own = (SCALAR)get_global_id(0) * (SCALAR)1e-9f;
    VECTOR a = seeds[0] + own, b = seeds[1] + own, c = seeds[2] + own, d = seeds[3] + own;
    VECTOR e = seeds[4] + own, f = seeds[5] + own, g = seeds[6] + own, h = seeds[7] + own;
    for (uint done = 0; done < rounds; done++) {
        TIMES_32
    }
    out[get_global_id(0)] = a + b + c + d + e + f + g + h;
}
