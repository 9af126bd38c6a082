kernel void maths_exponentials(global const float2 *arguments, global float *results) {
    global const float2 *in = arguments + 6 * get_global_id(0);
    global float *out = results + 6 * get_global_id(0);
    out[0] = exp(in[0].x);
    out[1] = exp2(in[1].x);
    out[2] = log(in[2].x);
    out[3] = log2(in[3].x);
    out[4] = log10(in[4].x);
    out[5] = pow(in[5].x, in[5].y);
}
