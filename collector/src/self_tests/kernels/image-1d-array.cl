// Reads the pixel at each x and layer.
kernel void image_1d_array(read_only image1d_array_t image, sampler_t sampler, global const int4 *places, global uint4 *out) {
    out[get_global_id(0)] = read_imageui(image, sampler, places[get_global_id(0)].xy);
}
