// Every device can load and store halves, even without cl_khr_fp16.
kernel void half_storage(global const half *in, global half *out) {
    size_t item = get_global_id(0);
    vstore_half_rte(-2.0f * vload_half(item, in), item, out);
}
