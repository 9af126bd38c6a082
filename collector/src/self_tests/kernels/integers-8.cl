// Five results for each work-item, so that neighbours store into the same 32-bit word.
kernel void integers_8(global const uchar2 *pairs, global uchar *results) {
    uchar a = pairs[get_global_id(0)].x, b = pairs[get_global_id(0)].y;
    global uchar *out = results + 5 * get_global_id(0);
    out[0] = a * b;
    out[1] = add_sat(a, b);
    out[2] = sub_sat(as_char(a), as_char(b));
    out[3] = rotate(a, b);
    out[4] = abs_diff(a, b);
}
