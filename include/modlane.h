/* modlane: constant-time modular arithmetic and RSA.
 *
 * These rules hold for every function.
 * - Integers are unsigned big-endian bytes. Leading zeros are allowed, and length 0 means zero.
 * - A result is left-padded to out_len. An output may be the same buffer as any input of its own call or job,
 *   and overlaps nothing of another job.
 * - A failed call returns its cause and leaves its outputs untouched.
 * - Values are secret. Lengths, statuses, a modulus's bit length and its count of trailing zero bits, and RSA's
 *   n and e are public.
 * - `options` may be NULL. A `_free` function wipes its object and accepts NULL.
 * - Moduli, fixed bases, keys and groups can be shared between threads. */
#ifndef MODLANE_H
#define MODLANE_H

#include "modlane/base.h"
#include "modlane/dh.h"
#include "modlane/integer.h"
#include "modlane/kernels.h"
#include "modlane/mod.h"
#include "modlane/options.h"
#include "modlane/padding.h"
#include "modlane/powers.h"
#include "modlane/prime.h"
#include "modlane/ring.h"
#include "modlane/rsa.h"
#include "modlane/tuning.h"

#endif
