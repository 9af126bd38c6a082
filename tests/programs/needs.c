/* Needs one thing of its device, which the arguments name, and fails without it. */

#include "common.h"

/* Prints the size of the groups that ran. A width of 0 leaves it to the driver. */
static void group(size_t width, size_t height) {
    size_t global[2] = {3072, height}, local[2] = {width, height};
    cl_int size;
    cl_kernel kernel = build(BLUR, "-DRADIUS=2", "blur");
    cl_mem out = buffer(3072 * sizeof size);
    set_buffer(kernel, 0, out);
    check(clEnqueueNDRangeKernel(queue, kernel, height > 1 ? 2 : 1, NULL, global, width ? local : NULL, 0, NULL, NULL));
    check(clEnqueueReadBuffer(queue, out, CL_TRUE, 0, sizeof size, &size, 0, NULL, NULL));
    printf("groups of %d\n", size);
}

static void run_once(cl_kernel kernel) {
    size_t one = 1;
    check(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &one, &one, 0, NULL, NULL));
    check(clFinish(queue));
}

static void local_memory(size_t size) {
    const char *source = "kernel void sum(global int *out, local int *part) { part[0] = 1; out[0] = part[0]; }";
    cl_kernel kernel = build(source, "", "sum");
    set_buffer(kernel, 0, buffer(4));
    check(clSetKernelArg(kernel, 1, size, NULL));
    run_once(kernel);
}

static void constant_memory(size_t size) {
    cl_kernel kernel = build("kernel void look(global int *out, constant int *table) { *out = *table; }", "", "look");
    set_buffer(kernel, 0, buffer(size));
    set_buffer(kernel, 1, buffer(size));
    run_once(kernel);
}

static void unset_argument(void) {
    cl_kernel kernel = build("kernel void scale(global int *out, int factor) { *out *= factor; }", "", "scale");
    set_buffer(kernel, 0, buffer(4));
    run_once(kernel);
}

static void image(cl_channel_order order, cl_channel_type type, size_t width) {
    cl_int error;
    cl_image_format format = {order, type};
    cl_image_desc description = {.image_type = CL_MEM_OBJECT_IMAGE2D, .image_width = width, .image_height = 4};
    clCreateImage(context, CL_MEM_READ_ONLY, &format, &description, NULL, &error);
    check(error);
}

/* Looks at the device, and gives up without any call failing. */
static void full_profile(void) {
    char profile[64], version[256];
    find_device(CL_DEVICE_TYPE_ALL);
    check(clGetDeviceInfo(device, CL_DEVICE_VERSION, sizeof version, version, NULL));
    check(clGetDeviceInfo(device, CL_DEVICE_PROFILE, sizeof profile, profile, NULL));
    if (strcmp(profile, "FULL_PROFILE") != 0 || strcmp(version, "OpenCL 1.2") < 0) {
        puts("no suitable device");
        exit(1);
    }
}

int main(int count, char **arguments) {
    const char *need = count > 1 ? arguments[1] : "";
    if (!strcmp(need, "full-profile")) full_profile();
    if (!strcmp(need, "gpu")) find_device(CL_DEVICE_TYPE_GPU);
    start();
    if (!strcmp(need, "group")) group(number(arguments[2]), number(arguments[3]));
    if (!strcmp(need, "source")) build(arguments[2], count > 3 ? arguments[3] : NULL, "k");
    if (!strcmp(need, "local")) local_memory(number(arguments[2]));
    if (!strcmp(need, "constant")) constant_memory(number(arguments[2]));
    if (!strcmp(need, "argument")) unset_argument();
    if (!strcmp(need, "image")) image(number(arguments[2]), number(arguments[3]), number(arguments[4]));
    for (int next = 2; !strcmp(need, "buffers") && next < count; next++) buffer(number(arguments[next]));
    return 0;
}
