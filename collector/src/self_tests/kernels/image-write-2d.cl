kernel void image_write_2d(write_only image2d_t image) {
    int2 place = (int2)(get_global_id(0), get_global_id(1));
    write_imageui(image, place, (uint4)(place.x, place.y, 0, 200));
}
