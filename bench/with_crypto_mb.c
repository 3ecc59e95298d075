/* Intel's crypto_mb: eight jobs at once, with IFMA, and no blinding or check. Its numbers are little-endian, and
 * converting them is outside its time. Spare jobs fill its last group. */
#include "race.h"

enum { LANES = 8 };
typedef const uint64_t *const operands[LANES];

typedef struct {
    contender base;
    int (*mbx_exp_BufferSize)(int);
    uint32_t (*mbx_exp_mb8)(uint64_t *const *, operands, operands, int, operands, int, uint8_t *, int);
    const void *(*mbx_RSA_private_crt_Method)(int);
    int (*mbx_RSA_Method_BufSize)(const void *);
    uint32_t (*mbx_rsa_private_crt_mb8)(const uint8_t *const *, uint8_t *const *, operands, operands, operands,
                                        operands, operands, int, const void *, uint8_t *);
    const void *(*mbx_RSA_pub65537_Method)(int);
    uint32_t (*mbx_rsa_public_mb8)(const uint8_t *const *, uint8_t *const *, operands, int, const void *, uint8_t *);
    const void *method;
    uint8_t *buffer;
    int buffer_size;
    const uint64_t *modulus[LANES], *key[KEY_PARTS][LANES], *inputs[MAX_JOBS], *exponents[MAX_JOBS];
    uint64_t *powers[MAX_JOBS];
    const uint8_t *from[MAX_JOBS];
    uint8_t *to[MAX_JOBS];
} peer;

static void reverse(void *out, const void *in, size_t len) {
    for (size_t i = 0; i < len; i++) ((uint8_t *)out)[i] = ((const uint8_t *)in)[len - 1 - i];
}

static uint64_t *little_endian(const uint8_t *bytes, size_t len) {
    uint64_t *limbs = allocate(sizeof(number));
    reverse(limbs, bytes, len);
    return limbs;
}

static bool run_lanes(const peer *p, size_t i) {
    int bits = (int)p->base.work->bits;
    if (p->base.work->operation == POWER) {
        return !p->mbx_exp_mb8(p->powers + i, p->inputs + i, p->exponents + i, bits, p->modulus, bits, p->buffer,
                               p->buffer_size);
    }
    if (p->base.work->operation == RSA_PUBLIC) {
        return !p->mbx_rsa_public_mb8(p->from + i, p->to + i, p->modulus, bits, p->method, p->buffer);
    }
    return !p->mbx_rsa_private_crt_mb8(p->from + i, p->to + i, p->key[KEY_P], p->key[KEY_Q], p->key[KEY_DP],
                                       p->key[KEY_DQ], p->key[KEY_QINV], bits, p->method, p->buffer);
}

static void run(contender *self) {
    for (size_t i = 0; i < self->work->jobs; i += LANES) require(run_lanes((peer *)self, i), "crypto_mb");
}

static void collect_powers(contender *self) {
    for (size_t i = 0; i < self->work->jobs; i++) reverse(self->results[i], ((peer *)self)->powers[i], self->work->len);
}

contender *enter_crypto_mb(library lib, const workload *w) {
    if (w->jobs == 1) return NULL;
    peer *p = new_contender(sizeof *p, w, run, w->operation == POWER ? collect_powers : NULL);
    LOAD(lib, p, mbx_exp_BufferSize);
    LOAD(lib, p, mbx_exp_mb8);
    LOAD(lib, p, mbx_RSA_private_crt_Method);
    LOAD(lib, p, mbx_RSA_Method_BufSize);
    LOAD(lib, p, mbx_rsa_private_crt_mb8);
    LOAD(lib, p, mbx_RSA_pub65537_Method);
    LOAD(lib, p, mbx_rsa_public_mb8);
    if (w->operation == POWER) {
        p->buffer_size = p->mbx_exp_BufferSize((int)w->bits);
    } else {
        p->method =
            (w->operation == RSA_PUBLIC ? p->mbx_RSA_pub65537_Method : p->mbx_RSA_private_crt_Method)((int)w->bits);
        p->buffer_size = p->method ? p->mbx_RSA_Method_BufSize(p->method) : 0;
    }
    if (p->buffer_size <= 0) return NULL;
    p->buffer = allocate((size_t)p->buffer_size);
    for (size_t lane = 0; lane < LANES; lane++) {
        p->modulus[lane] = little_endian(w->modulus, w->len);
        for (size_t part = 0; part < KEY_PARTS; part++) p->key[part][lane] = little_endian(w->key[part], w->len);
    }
    for (size_t i = 0; i < MAX_JOBS; i++) {
        p->inputs[i] = little_endian(w->inputs[i], w->len);
        p->exponents[i] = little_endian(w->exponents[i], w->len);
        p->powers[i] = allocate(sizeof(number));
        p->from[i] = w->inputs[i];
        p->to[i] = p->base.results[i];
    }
    /* It refuses other sizes, and CPUs without IFMA. */
    return run_lanes(p, 0) ? &p->base : NULL;
}
