kernel void sub_buffer(global uint *values) {
    values[get_global_id(0)] += 1000000;
}
