kernel void maths_trigonometry(global const float2 *arguments, global float *results) {
    global const float2 *in = arguments + 7 * get_global_id(0);
    global float *out = results + 7 * get_global_id(0);
    out[0] = sin(in[0].x);
    out[1] = cos(in[1].x);
    out[2] = tan(in[2].x);
    out[3] = asin(in[3].x);
    out[4] = acos(in[4].x);
    out[5] = atan2(in[5].x, in[5].y);
    out[6] = tanh(in[6].x);
}
