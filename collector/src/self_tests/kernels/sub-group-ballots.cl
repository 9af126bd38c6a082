#ifdef cl_khr_subgroups
#pragma OPENCL EXTENSION cl_khr_subgroups : enable
#endif

// Each work-item first says where it stands, since the driver chooses the sub-groups.
kernel void sub_group_ballots(global const uint *values, global uint *results) {
    uint value = values[get_global_id(0)];
    global uint *out = results + 4 * get_global_id(0);
    out[0] = get_sub_group_id();
    out[1] = get_sub_group_local_id();
    out[2] = sub_group_ballot_bit_count(sub_group_ballot(value % 2));
    out[3] = sub_group_broadcast_first(value);
}
