/* Crashes, hangs or fails without a word, in the way that the argument names. */

#include <pthread.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#include "common.h"

static const char *const SOURCE =
    "kernel void fine(global int *a) { a[0] = 1; }"
    "kernel void tidy(global int *a) { a[0] = 0; }"
    "kernel void wild(global int *a, local int *b) { a[get_global_id(0) * 4000000000L] = 1; }"
    "kernel void overrun(global int *a) { a[1] = 1; }"
    "kernel void spin(volatile global int *a) { while (a[0] != 7) {} }";

static cl_kernel kernel_named(const char *name) {
    cl_kernel kernel = build(SOURCE, "", name);
    set_buffer(kernel, 0, buffer(4));
    if (!strcmp(name, "wild")) check(clSetKernelArg(kernel, 1, 1024, NULL));
    return kernel;
}

static cl_int launch(cl_kernel kernel, size_t local, cl_event after, cl_event *event) {
    size_t global = 4 * local;
    return clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &global, &local, after ? 1 : 0, after ? &after : NULL, event);
}

/* The bad kernel is not the last one queued. The event keeps it from starting before that one is. */
static void pipeline(const char *name, int is_held) {
    cl_kernel fine = kernel_named("fine"), bad = kernel_named(name), tidy = kernel_named("tidy");
    cl_event done;
    check(launch(fine, 1, NULL, &done));
    check(clWaitForEvents(1, &done));
    cl_event gate = is_held ? clCreateUserEvent(context, NULL) : NULL;
    check(launch(bad, 16, gate, NULL));
    check(launch(tidy, 1, NULL, NULL));
    if (is_held) check(clSetUserEventStatus(gate, CL_COMPLETE));
    puts("queued");
    fflush(stdout);
    clFinish(queue);
}

static void failed_event(void) {
    cl_int status = CL_QUEUED;
    cl_event gate = clCreateUserEvent(context, NULL), done;
    check(launch(kernel_named("fine"), 2, gate, &done));
    check(clSetUserEventStatus(gate, -5));
    while (status > 0) check(clGetEventInfo(done, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL));
}

static void burst(cl_kernel kernel, int launches) {
    for (int round = 0; round < launches; round++) check(launch(kernel, 2, NULL, NULL));
    check(clFinish(queue));
}

/* The last launch comes after a pause and fails, and each wait succeeds. The program may ask for its event, and read that twice. */
static void unread_event(int earlier_launches, int reads) {
    cl_kernel kernel = kernel_named("fine");
    burst(kernel, earlier_launches);
    usleep(20000);
    cl_int status;
    cl_event gate = clCreateUserEvent(context, NULL), done;
    check(launch(kernel, 2, gate, reads ? &done : NULL));
    check(clSetUserEventStatus(gate, -5));
    check(clFinish(queue));
    while (reads--) check(clGetEventInfo(done, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL));
}

static void looks_up(void) {
    cl_platform_id platform;
    check(clGetPlatformIDs(1, &platform, NULL));
    const char *names[] = {"clSetContentSizeBufferPoCL", "clNoSuchFunction", "clIcdGetPlatformIDsKHR"};
    for (int each = 0; each < 3; each++) puts(clGetExtensionFunctionAddressForPlatform(platform, names[each]) ? "yes" : "no");
}

static void *wait_for_ever(void *unused) {
    cl_event never = clCreateUserEvent(context, NULL);
    clWaitForEvents(1, &never);
    return unused;
}

/* Another thread is inside a call, and so was a child that has been killed. */
static void own_crash(void) {
    pthread_t waiter;
    pid_t child = fork();
    if (child == 0) wait_for_ever(NULL);
    pthread_create(&waiter, NULL, wait_for_ever, NULL);
    usleep(200000);
    kill(child, SIGKILL);
    wait(NULL);
    *(volatile int *)NULL = 0;
}

static void relapse(void) {
    cl_kernel kernel = kernel_named("fine");
    launch(kernel, 1 << 16, NULL, NULL);
    check(launch(kernel, 1, NULL, NULL));
    for (int round = 0; round < 100; round++) launch(kernel, 1 << 16, NULL, NULL);
    check(clFinish(queue));
}

static void tuner(void) {
    cl_kernel tuned = kernel_named("fine");
    for (size_t extra = 1; extra <= 25; extra++) launch(tuned, (1 << 16) + extra, NULL, NULL);
    check(launch(tuned, 1, NULL, NULL));
    launch(kernel_named("tidy"), 1 << 17, NULL, NULL);
    check(clFinish(queue));
}

static void CL_CALLBACK print_message(const char *message, const void *info, size_t size, void *data) {
    puts("told");
}

/* Oclgrind tells the callback why a call failed. */
static void told(void) {
    context = clCreateContext(NULL, 1, &device, print_message, NULL, NULL);
    clCreateBuffer(context, CL_MEM_READ_WRITE, 0, NULL, NULL);
}

static void gpu_or_plain_c(void) {
    cl_platform_id platform;
    check(clGetPlatformIDs(1, &platform, NULL));
    if (clGetDeviceIDs(platform, CL_DEVICE_TYPE_GPU, 1, &device, NULL) != CL_SUCCESS) exit(0);
}

static volatile sig_atomic_t signals;

static void count_signal(int number) {
    signals++;
}

static void count_signals(void) {
    signal(SIGTERM, count_signal);
    puts("ready");
    fflush(stdout);
    while (!signals) usleep(1000);
    for (int round = 0; round < 50; round++) usleep(10000);
    exit(signals);
}

int main(int count, char **arguments) {
    const char *fault = count > 1 ? arguments[1] : "";
    if (!strcmp(fault, "gpu-or-plain-c")) gpu_or_plain_c();
    if (!strcmp(fault, "count-signals")) count_signals();
    start();
    if (!strcmp(fault, "wild") || !strcmp(fault, "spin")) pipeline(fault, count > 2);
    if (!strcmp(fault, "event")) failed_event();
    if (!strcmp(fault, "abort")) burst(kernel_named("fine"), 1), abort();
    if (!strcmp(fault, "burst")) burst(kernel_named("fine"), number(arguments[2]));
    if (!strcmp(fault, "unread-event")) unread_event(number(arguments[2]), number(arguments[3]));
    if (!strcmp(fault, "overrun")) burst(kernel_named("overrun"), 1);
    if (!strcmp(fault, "looks-up")) looks_up();
    if (!strcmp(fault, "own-crash")) own_crash();
    if (!strcmp(fault, "relapse")) relapse();
    if (!strcmp(fault, "tuner")) tuner();
    if (!strcmp(fault, "told")) told();
    if (!strcmp(fault, "huge")) {
        clCreateBuffer(context, CL_MEM_READ_WRITE, (size_t)1 << 46, NULL, NULL);
        buffer(16);
    }
    return 0;
}
