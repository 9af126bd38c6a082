#pragma OPENCL EXTENSION cl_khr_fp64 : enable

kernel void fp64_maths(global const double2 *arguments, global double *results) {
    global const double2 *in = arguments + 6 * get_global_id(0);
    global double *out = results + 6 * get_global_id(0);
    out[0] = exp(in[0].x);
    out[1] = log(in[1].x);
    out[2] = sin(in[2].x);
    out[3] = atan(in[3].x);
    out[4] = pow(in[4].x, in[4].y);
    out[5] = powr(in[5].x, in[5].y);
}
