// This type of image takes no sampler.
kernel void image_1d_buffer(read_only image1d_buffer_t image, global uint4 *out) {
    out[get_global_id(0)] = read_imageui(image, (int)get_global_id(0));
}
