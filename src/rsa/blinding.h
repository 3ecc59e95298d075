/* Blinding: a private operation runs on x r^e, and its result is multiplied by 1/r. A key keeps a few pairs
 * (r^e, 1/r), squares one after each use, and draws it afresh after 32 uses, after a fork and after a fault. */
#ifndef MLANE_RSA_BLINDING_H
#define MLANE_RSA_BLINDING_H

#include "rsa/key.h"

/* Takes a key's pairs from the arena. Returns NULL from an arena that only counts. */
mlane_blinding *mlane_blinding_lay_out(const modlane_rsa_key *key, mlane_arena *arena);

/* In bytes. An unblinder is a value of the context of n. */
size_t mlane_unblinder_size(const modlane_rsa_key *key);
size_t mlane_blinding_scratch(const modlane_rsa_key *key);

/* r = x r^e mod n, and the unblinder that goes with it. False if there is no randomness. */
__attribute__((nonnull)) bool mlane_blind(const modlane_rsa_key *key, limb *r, void *unblinder, const limb *x,
                                          const mlane_random_source *random, void *scratch);

/* In place. */
void mlane_unblind(const modlane_rsa_key *key, limb *x, const void *unblinder, void *scratch);

/* Makes every pair stale. */
void mlane_blinding_discard(mlane_blinding *blinding);

#endif
