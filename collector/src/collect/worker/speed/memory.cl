// Each work-item handles 16 vectors, and neighbouring work-items handle neighbouring vectors.
size_t place(uint step) {
    return (get_group_id(0) * 16 + step) * get_local_size(0) + get_local_id(0);
}

// GPUs compress regular data, so this writes noise.
kernel void write_noise(global uint4 *data, global uint *unused) {
    for (uint step = 0; step < 16; step++) {
        uint4 noise = ((uint)place(step) * 4 + (uint4)(0, 1, 2, 3)) * 2654435761u;
        data[place(step)] = (noise ^ (noise >> 15)) * 2246822519u;
    }
}

kernel void read_all(global const uint4 *data, global uint *out) {
    uint4 sum = 0;
    #pragma unroll
    for (uint step = 0; step < 16; step++) sum += data[place(step)];
    // The reads cannot be left out, yet almost nothing is written.
    if (sum.x + sum.y + sum.z + sum.w == 1) out[0] = 1;
}
