constant sampler_t BLENDING = CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_REPEAT | CLK_FILTER_LINEAR;

kernel void image_filtering(read_only image2d_t image, global const float2 *places, global float *out) {
    out[get_global_id(0)] = read_imagef(image, BLENDING, places[get_global_id(0)]).x;
}
