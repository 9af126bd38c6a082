kernel void conversions(global const float *values, global int *results) {
    float x = values[get_global_id(0)];
    global int *out = results + 8 * get_global_id(0);
    out[0] = convert_int_sat(x);
    out[1] = convert_int_sat_rte(x);
    out[2] = convert_int_sat_rtp(x);
    out[3] = convert_int_sat_rtn(x);
    out[4] = convert_uchar_sat(x);
    out[5] = convert_short_sat_rte(x);
    out[6] = convert_int_sat(round(x));
    out[7] = convert_int_sat(convert_float_rtz(convert_int_sat(x) | 1));
}
