uint triple(uint value);

kernel void compile_and_link(global uint *values) {
    values[get_global_id(0)] = triple(values[get_global_id(0)]) + 1;
}
