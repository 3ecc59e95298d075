/* The modes in which CPUs promise timing that does not depend on data. The caller's own always comes back. */
#ifndef MLANE_CPU_MODE_H
#define MLANE_CPU_MODE_H

#include "kernel/kernel.h"

/* They bracket each run of a kernel's operations. For a vector kernel the first applies Intel's MXCSR mitigation
 * where the CPU calls for it, and the second clears the vector registers too. */
uint32_t mlane_begin_vectors(mlane_features cpu);
void mlane_end_vectors(const mlane_kernel *kernel, mlane_features cpu, uint32_t mode);

static inline uint32_t mlane_begin_kernel(const mlane_kernel *kernel, mlane_features cpu) {
    return kernel->wipe ? mlane_begin_vectors(cpu) : 0;
}

static inline void mlane_end_kernel(const mlane_kernel *kernel, mlane_features cpu, uint32_t mode) {
    if (kernel->wipe) mlane_end_vectors(kernel, cpu, mode);
}

/* Arm's DIT bit. The first returns whether it was clear. */
#ifdef __aarch64__
bool mlane_set_dit(void);
void mlane_clear_dit(void);
#else
static inline bool mlane_set_dit(void) { return false; }
static inline void mlane_clear_dit(void) {}
#endif

#endif
