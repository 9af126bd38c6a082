/* What the test programs share. Each stops at the first error, as small programs do. */

#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static cl_device_id device;
static cl_context context;
static cl_command_queue queue;

static inline void check(cl_int error) {
    if (error != CL_SUCCESS) {
        printf("error %d\n", error);
        exit(1);
    }
}

static inline void find_device(cl_device_type type) {
    cl_platform_id platform;
    check(clGetPlatformIDs(1, &platform, NULL));
    check(clGetDeviceIDs(platform, type, 1, &device, NULL));
}

static inline void start(void) {
    cl_int error;
    find_device(CL_DEVICE_TYPE_ALL);
    context = clCreateContext(NULL, 1, &device, NULL, NULL, &error);
    check(error);
    queue = clCreateCommandQueue(context, device, 0, &error);
    check(error);
}

static inline cl_kernel build(const char *source, const char *options, const char *name) {
    cl_int error;
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, &error);
    check(error);
    check(clBuildProgram(program, 0, NULL, options, NULL, NULL));
    cl_kernel kernel = clCreateKernel(program, name, &error);
    check(error);
    check(clReleaseProgram(program));
    return kernel;
}

static inline cl_mem buffer(size_t size) {
    cl_int error;
    cl_mem memory = clCreateBuffer(context, CL_MEM_READ_WRITE, size, NULL, &error);
    check(error);
    return memory;
}

static inline void set_buffer(cl_kernel kernel, cl_uint index, cl_mem memory) {
    check(clSetKernelArg(kernel, index, sizeof memory, &memory));
}

/* Each work-item writes the size of its group. */
static const char *const BLUR =
    "kernel void blur(global int *out) { out[get_global_id(0)] = get_local_size(0) * get_local_size(1); }";

static inline size_t number(const char *text) {
    return strtoull(text, NULL, 0);
}
