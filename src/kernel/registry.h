/* Every kernel of this build, and which of them this process may use. */
#ifndef MLANE_REGISTRY_H
#define MLANE_REGISTRY_H

#include "kernel/kernel.h"

#define KERNEL(id) extern const mlane_kernel mlane_kernel_##id;
#include "kernel/kernels.inc"
#undef KERNEL

/* Multiplies mod 2^k, for the even part of a modulus. It is no Montgomery kernel, so it is not in the registry. */
extern const mlane_kernel mlane_kernel_low_bits;

/* These return NULL if there is none. A name may also be a method's. */
const mlane_kernel *mlane_kernel_at(size_t index);
const mlane_kernel *mlane_kernel_named(const char *name);

/* The first call of any of these reads the environment, and tests each kernel at one size. */
bool mlane_kernel_is_usable(const mlane_kernel *kernel);
/* For a record that can run. It is usable, and has passed a known-answer test at this very size, which the first such
 * call runs. */
bool mlane_kernel_is_right_at(const mlane_kernel *kernel, size_t bits);
const mlane_kernel *mlane_kernel_from_environment(void);

#endif
