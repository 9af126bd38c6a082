#pragma OPENCL EXTENSION cl_khr_fp16 : enable

kernel void fp16_arithmetic(global const half2 *pairs, global half *results) {
    half2 pair = pairs[get_global_id(0)];
    global half *out = results + 4 * get_global_id(0);
    out[0] = pair.x + pair.y;
    out[1] = pair.x * pair.y;
    out[2] = fma(pair.x, pair.y, pair.x);
    out[3] = (pair * pair).y;
}
