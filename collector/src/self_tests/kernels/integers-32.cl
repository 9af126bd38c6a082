kernel void integers_32(global const uint2 *pairs, global uint *results) {
    uint a = pairs[get_global_id(0)].x, b = pairs[get_global_id(0)].y;
    global uint *out = results + 10 * get_global_id(0);
    out[0] = a * b;
    out[1] = a / b;
    out[2] = a % b;
    out[3] = as_int(a) / as_int(b);
    out[4] = as_int(a) >> b;
    out[5] = mul_hi(a, b);
    out[6] = rotate(a, b);
    out[7] = clz(a);
    out[8] = add_sat(as_int(a), as_int(b));
    out[9] = hadd(a, b);
}
