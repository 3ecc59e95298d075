/* Arithmetic on residues, which stay in Montgomery form between calls.
 *
 * A ring is one thread's working memory for one modulus, so that no operation here allocates. Any ring works on
 * any residue of the same modlane_mod, which must outlive both. An output may be any of the inputs. */
#ifndef MODLANE_RING_H
#define MODLANE_RING_H

#include "mod.h"

typedef struct modlane_ring modlane_ring;
typedef struct modlane_residue modlane_residue;

MODLANE_API modlane_status modlane_ring_new(modlane_ring **out, const modlane_mod *mod);
MODLANE_API void modlane_ring_free(modlane_ring *ring);

/* A new residue is zero. */
MODLANE_API modlane_status modlane_residue_new(modlane_residue **out, const modlane_mod *mod);
MODLANE_API void modlane_residue_free(modlane_residue *residue);

/* From an integer of up to MODLANE_MAX_OPERAND_BYTES, and back to one below the modulus. */
MODLANE_API modlane_status modlane_ring_enter(modlane_ring *ring, modlane_residue *out, const uint8_t *in,
                                              size_t in_len);
MODLANE_API modlane_status modlane_ring_leave(modlane_ring *ring, uint8_t *out, size_t out_len,
                                              const modlane_residue *a);

MODLANE_API modlane_status modlane_ring_add(modlane_ring *ring, modlane_residue *out, const modlane_residue *a,
                                            const modlane_residue *b);
MODLANE_API modlane_status modlane_ring_sub(modlane_ring *ring, modlane_residue *out, const modlane_residue *a,
                                            const modlane_residue *b);
MODLANE_API modlane_status modlane_ring_mul(modlane_ring *ring, modlane_residue *out, const modlane_residue *a,
                                            const modlane_residue *b);
MODLANE_API modlane_status modlane_ring_sqr(modlane_ring *ring, modlane_residue *out, const modlane_residue *a);

/* a^(2^count): that many squarings, one after another. */
MODLANE_API modlane_status modlane_ring_sqr_chain(modlane_ring *ring, modlane_residue *out, const modlane_residue *a,
                                                  size_t count);

/* out = choice ? a : b. The choice is secret. With a and b the same, this copies. */
MODLANE_API modlane_status modlane_ring_select(modlane_ring *ring, modlane_residue *out, uint32_t choice,
                                               const modlane_residue *a, const modlane_residue *b);

/* *order = -1, 0 or 1 as the integer that a stands for is below, equal to or above b's. */
MODLANE_API modlane_status modlane_ring_compare(modlane_ring *ring, int32_t *order, const modlane_residue *a,
                                                const modlane_residue *b);

/* The status discloses whether there is an inverse. */
MODLANE_API modlane_status modlane_ring_invert(modlane_ring *ring, modlane_residue *out, const modlane_residue *a);

MODLANE_API modlane_status modlane_ring_pow(modlane_ring *ring, modlane_residue *out, const modlane_residue *base,
                                            const uint8_t *exp, size_t exp_len);
/* Its time depends on the exponent's value. */
MODLANE_API modlane_status modlane_ring_pow_vartime(modlane_ring *ring, modlane_residue *out,
                                                    const modlane_residue *base, const uint8_t *exp, size_t exp_len);

#endif
