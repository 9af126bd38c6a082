kernel void vectors(global const int *in, global int4 *out) {
    int4 a = vload4(0, in), b = vload4(1, in);
    int8 both = (int8)(a, b);
    out[0] = a * b + 1;
    out[1] = a.wzyx;
    out[2] = both.odd;
    out[3] = a < b;
    out[4] = select(a, b, a < b);
    out[5] = shuffle2(a, b, (uint4)(7, 0, 5, 2));
    out[6] = (int4)(vload3(1, in), any(a > b));
    out[7] = convert_int4(convert_char4_sat(a));
}
