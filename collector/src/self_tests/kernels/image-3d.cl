// Reads the pixel at each x, y and z.
kernel void image_3d(read_only image3d_t image, sampler_t sampler, global const int4 *places, global uint4 *out) {
    out[get_global_id(0)] = read_imageui(image, sampler, places[get_global_id(0)]);
}
