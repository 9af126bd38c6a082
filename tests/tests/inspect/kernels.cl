// A comment that no binary's listing may repeat.
typedef struct { char tag; float3 position; } Particle;

__attribute__((noinline)) float square_plus_one(float x) { return x * x + 1.5f; }

kernel void tile(global float *a, int n) {
    local float m[256];
    local Particle particles[4];
    m[n] = a[0];
    particles[n].position.x = a[2];
    particles[n].tag = n;
    a[1] = m[n ^ 1] + particles[n ^ 2].position.x + particles[n ^ 3].tag;
}

kernel void stack(global float *a, int n) {
    volatile float p[300];
    p[n] = a[0];
    a[1] = p[n + 1];
}

kernel void calls(global float *a) { a[0] = square_plus_one(a[1]); }

#ifdef __AMDGCN__
// More values are alive at once than there are registers.
__attribute__((amdgpu_num_vgpr(16)))
kernel void spills(volatile global float *a) {
    float v[40];
    #pragma unroll
    for (int i = 0; i < 40; i++) v[i] = a[i];
    #pragma unroll
    for (int i = 0; i < 40; i++) a[i] = v[39 - i];
}
#endif
