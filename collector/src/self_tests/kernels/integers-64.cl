kernel void integers_64(global const ulong2 *pairs, global ulong *results) {
    ulong a = pairs[get_global_id(0)].x, b = pairs[get_global_id(0)].y;
    global ulong *out = results + 8 * get_global_id(0);
    out[0] = a * b;
    out[1] = a / b;
    out[2] = a % b;
    out[3] = as_long(a) / as_long(b);
    out[4] = as_long(a) >> b;
    out[5] = mul_hi(a, b);
    out[6] = rotate(a, b);
    out[7] = clz(a);
}
