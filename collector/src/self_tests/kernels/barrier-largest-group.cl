// Each work-item reads what the one at the other end of the group wrote.
kernel void barrier_largest_group(global uint *written, global uint *out) {
    uint item = get_local_id(0);
    written[item] = 7 * item + 1;
    barrier(CLK_GLOBAL_MEM_FENCE);
    out[item] = written[get_local_size(0) - 1 - item];
}
