// Transposes a square matrix, one square work-group for each tile.
kernel void tile_transpose(global const uint *in, global uint *out, local uint *tile) {
    uint width = get_global_size(0), side = get_local_size(0);
    uint x = get_local_id(0), y = get_local_id(1);
    tile[y * side + x] = in[get_global_id(1) * width + get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    out[(get_group_id(0) * side + y) * width + get_group_id(1) * side + x] = tile[x * side + y];
}
