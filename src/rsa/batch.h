/* Every RSA operation is a batch: each job is read into a number, raised to e or d, and written out. */
#ifndef MLANE_RSA_BATCH_H
#define MLANE_RSA_BATCH_H

#include "modlane/padding.h"
#include "rsa/key.h"

/* A job in progress. */
typedef struct {
    modlane_rsa_job *job;
    size_t index;
    size_t size, limbs; /* of n */
    mlane_random_source random;
    limb *input, *result;
    /* A mask, which starts true. A private result that fails its check clears it, and must not be released. */
    limb is_valid;
    uint8_t *bytes; /* scratch, for the length of one step: twice `size` */
} mlane_rsa_slot;

typedef struct mlane_rsa_operation mlane_rsa_operation;

typedef struct {
    enum { MLANE_RSA_PUBLIC, MLANE_RSA_PRIVATE, MLANE_RSA_UNBLINDED } power;
    /* Checks lengths and pointers, the input's aside, before anything is allocated. */
    modlane_status (*check)(const mlane_rsa_operation *operation, const modlane_rsa_job *job, size_t index);
    modlane_status (*read)(const mlane_rsa_operation *operation, mlane_rsa_slot *slot); /* fills `input`, below n */
    modlane_status (*write)(const mlane_rsa_operation *operation, mlane_rsa_slot *slot);
} mlane_rsa_steps;

struct mlane_rsa_operation {
    const mlane_rsa_steps *steps;
    const modlane_options *options; /* as the caller gave them */
    const modlane_rsa_padding *padding;
    const modlane_bytes *digests;
    size_t *message_lens;
};

modlane_status mlane_rsa_run(const mlane_rsa_operation *operation, modlane_rsa_job *jobs, size_t count);

/* `input` = the first `len` bytes of the job's, or zero if that is not below n. Returns a mask of whether it is. */
limb mlane_rsa_read_number(const mlane_rsa_slot *s, size_t len);

/* The step that writes `result` as it is. */
modlane_status mlane_rsa_write_number(const mlane_rsa_operation *operation, mlane_rsa_slot *s);

#endif
