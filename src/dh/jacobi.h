#ifndef MLANE_JACOBI_H
#define MLANE_JACOBI_H

#include "base/limb.h"

/* The Jacobi symbol of g over an odd f, both public, coprime and of n limbs: 1 or -1, or 0 in the unheard-of case
 * that it takes too long. Destroys both. */
int mlane_jacobi_vartime(limb *g, limb *f, size_t n);

#endif
