#pragma OPENCL EXTENSION cl_khr_3d_image_writes : enable

kernel void image_write_3d(write_only image3d_t image) {
    int4 place = (int4)(get_global_id(0), get_global_id(1), get_global_id(2), 0);
    write_imageui(image, place, (uint4)(place.x, place.y, place.z, 200));
}
