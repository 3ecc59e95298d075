#include "kernel/registry.h"

#include <pthread.h>
#include <string.h>

#include "kernel/known_answer.h"
#include "modlane/kernels.h"
#include "modlane/tuning.h"

static const mlane_kernel *const KERNELS[] = {
#define KERNEL(id) &mlane_kernel_##id,
#include "kernel/kernels.inc"
#undef KERNEL
};

static mlane_features visible;

static void find_features(void) { visible = mlane_cpu_visible(); }

/* Apart from the facts below, since a kernel may ask during its known-answer test. */
mlane_features mlane_features_in_use(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, find_features);
    return visible;
}

typedef struct {
    char cpu_name[80];
    bool usable[COUNT_OF(KERNELS)];
    const mlane_kernel *preferred;
} process_facts;

static process_facts found;

static void find_facts(void) {
    mlane_features features = mlane_features_in_use();
    mlane_cpu_describe(found.cpu_name, sizeof found.cpu_name);
    const mlane_kernel *wanted = mlane_kernel_named(mlane_environment("MODLANE_KERNEL"));
    for (size_t i = 0; i < COUNT_OF(KERNELS); i++) {
        const mlane_kernel *kernel = KERNELS[i];
        found.usable[i] = !(kernel->needs & ~features) && mlane_gives_known_answer(kernel, features);
        if (found.usable[i] && kernel == wanted) found.preferred = kernel;
    }
}

static const process_facts *facts(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, find_facts);
    return &found;
}

const mlane_kernel *mlane_kernel_at(size_t index) { return index < COUNT_OF(KERNELS) ? KERNELS[index] : NULL; }

const mlane_kernel *mlane_kernel_named(const char *name) {
    for (size_t i = 0; name && i < COUNT_OF(KERNELS); i++) {
        if (!strcmp(KERNELS[i]->name, name)) return KERNELS[i];
    }
    return NULL;
}

bool mlane_kernel_is_usable(const mlane_kernel *kernel) {
    for (size_t i = 0; i < COUNT_OF(KERNELS); i++) {
        if (KERNELS[i] == kernel) return facts()->usable[i];
    }
    return false;
}

const mlane_kernel *mlane_kernel_from_environment(void) { return facts()->preferred; }

const char *modlane_cpu_name(void) { return facts()->cpu_name; }

size_t modlane_kernel_count(void) { return COUNT_OF(KERNELS); }

modlane_status modlane_kernel_describe(modlane_kernel_info *out, size_t index) {
    const mlane_kernel *kernel = mlane_kernel_at(index);
    if (!out) return MODLANE_ERR_NULL;
    if (!kernel) return MODLANE_ERR_KERNEL_UNKNOWN;
    *out = (modlane_kernel_info){
        .name = kernel->name,
        .kind = kernel->product ? MODLANE_KERNEL_PRODUCT : MODLANE_KERNEL_MONTGOMERY,
        .available = facts()->usable[index],
        .faulty = !facts()->usable[index] && !(kernel->needs & ~mlane_features_in_use()),
        .min_bits = kernel->min_bits,
        .max_bits = kernel->max_bits,
        .jobs = kernel->jobs,
    };
    return MODLANE_OK;
}
