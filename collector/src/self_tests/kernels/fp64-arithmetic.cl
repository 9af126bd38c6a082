#pragma OPENCL EXTENSION cl_khr_fp64 : enable

kernel void fp64_arithmetic(global const double2 *pairs, global double *results) {
    double a = pairs[get_global_id(0)].x, b = pairs[get_global_id(0)].y;
    global double *out = results + 5 * get_global_id(0);
    out[0] = a + b;
    out[1] = a * b;
    out[2] = a / b;
    out[3] = sqrt(fabs(a));
    out[4] = fma(a, b, a);
}
