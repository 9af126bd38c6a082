kernel void maths_fast(global const float2 *arguments, global float *results) {
    global const float2 *in = arguments + 5 * get_global_id(0);
    global float *out = results + 5 * get_global_id(0);
    out[0] = exp(in[0].x);
    out[1] = log(in[1].x);
    out[2] = sin(in[2].x);
    out[3] = atan(in[3].x);
    out[4] = erf(in[4].x);
}
