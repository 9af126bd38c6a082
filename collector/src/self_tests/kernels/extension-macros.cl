// Sets a 1 for each macro that the compiler defines.
kernel void extension_macros(global uint *defined) {
#ifdef cl_khr_fp64
    defined[0] = 1;
#endif
#ifdef cl_khr_fp16
    defined[1] = 1;
#endif
#ifdef cl_khr_int64_base_atomics
    defined[2] = 1;
#endif
#ifdef cl_khr_int64_extended_atomics
    defined[3] = 1;
#endif
#ifdef cl_khr_global_int32_base_atomics
    defined[4] = 1;
#endif
#ifdef cl_khr_local_int32_base_atomics
    defined[5] = 1;
#endif
#ifdef cl_khr_3d_image_writes
    defined[6] = 1;
#endif
    defined[7] = 1;
}
