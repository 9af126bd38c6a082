kernel void maths_roots(global const float2 *arguments, global float *results) {
    global const float2 *in = arguments + 6 * get_global_id(0);
    global float *out = results + 6 * get_global_id(0);
    out[0] = in[0].x / in[0].y;
    out[1] = sqrt(in[1].x);
    out[2] = rsqrt(in[2].x);
    out[3] = cbrt(in[3].x);
    out[4] = hypot(in[4].x, in[4].y);
    out[5] = erf(in[5].x);
}
