#ifdef cl_khr_subgroups
#pragma OPENCL EXTENSION cl_khr_subgroups : enable
#endif

// Each work-item first says where it stands, since the driver chooses the sub-groups.
kernel void sub_group_votes(global const uint *values, global uint *results) {
    uint value = values[get_global_id(0)];
    global uint *out = results + 6 * get_global_id(0);
    out[0] = get_sub_group_id();
    out[1] = get_sub_group_local_id();
    out[2] = get_sub_group_size();
    out[3] = sub_group_broadcast(value, 0);
    out[4] = sub_group_any(value % 16 == 0) != 0;
    out[5] = sub_group_all(value % 16 != 1) != 0;
}
