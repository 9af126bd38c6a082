// Reads the pixel at each x and y.
kernel void image_2d(read_only image2d_t image, sampler_t sampler, global const int4 *places, global uint4 *out) {
    out[get_global_id(0)] = read_imageui(image, sampler, places[get_global_id(0)].xy);
}
