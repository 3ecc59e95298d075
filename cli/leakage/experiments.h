/* What `leakage` times. Each experiment has two groups of inputs. For every sample it makes one of each, and a mask
 * picks which goes into the one buffer that the call reads. So nothing but the values differs between the groups. */
#ifndef CLI_LEAKAGE_EXPERIMENTS_H
#define CLI_LEAKAGE_EXPERIMENTS_H

#include "cli.h"

/* The least leaves room for OAEP. */
enum { LEAST_LEAKAGE_BITS = 576, MOST_LEAKAGE_BYTES = MODLANE_RSA_MAX_BITS / 8 };

typedef struct {
    size_t bits, size;
    unsigned short seed[3];
    uint8_t input[3 * MOST_LEAKAGE_BYTES], output[MOST_LEAKAGE_BYTES];
    modlane_rsa_key *key;
    modlane_rsa_padding padding;
} workbench;

typedef struct {
    const char *name;
    /* Optional, and run once. */
    void (*start)(workbench *w);
    void (*prepare)(workbench *w, unsigned group);
    modlane_status (*call)(workbench *w);
    modlane_status statuses[2]; /* that each group must get */
    bool is_planted;
} experiment;

extern const experiment POWER_EXPERIMENT, RSA_EXPERIMENT, OAEP_MESSAGE_EXPERIMENT, OAEP_PADDING_EXPERIMENT,
    OAEP_FAILURE_EXPERIMENT, PKCS1_MESSAGE_EXPERIMENT, PKCS1_PADDING_EXPERIMENT, VARTIME_EXPERIMENT, SCAN_EXPERIMENT;

/* A number below 2^bits, in the workbench's size. */
void draw_number(workbench *w, uint8_t *out, size_t bits);

/* out = group ? second : first, with no branch. */
void pick(uint8_t *out, unsigned group, const uint8_t *first, const uint8_t *second, size_t len);

#endif
