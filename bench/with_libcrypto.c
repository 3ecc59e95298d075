/* OpenSSL and AWS-LC, which share these functions. Converting a power's numbers is outside their time. */
#include "race.h"

typedef struct bignum bignum;
typedef struct rsa rsa;
enum { NO_PADDING = 3 };

typedef struct {
    bignum *(*BN_bin2bn)(const uint8_t *, size_t, bignum *);
    int (*BN_bn2binpad)(const bignum *, uint8_t *, int);
    void *(*BN_CTX_new)(void);
    void *(*BN_MONT_CTX_new)(void);
    int (*BN_MONT_CTX_set)(void *, const bignum *, void *);
    int (*BN_mod_exp_mont_consttime)(bignum *, const bignum *, const bignum *, const bignum *, void *, void *);
    int (*BN_mod_exp_mont_consttime_x2)(bignum *, const bignum *, const bignum *, const bignum *, void *, bignum *,
                                        const bignum *, const bignum *, const bignum *, void *, void *);
    int (*BN_mod_exp2_mont)(bignum *, const bignum *, const bignum *, const bignum *, const bignum *, const bignum *,
                            void *, void *);
    void *(*DH_new)(void);
    int (*DH_set0_pqg)(void *, bignum *, bignum *, bignum *);
    int (*DH_set0_key)(void *, bignum *, bignum *);
    int (*DH_compute_key_padded)(uint8_t *, const bignum *, void *);
    rsa *(*RSA_new)(void);
    void (*RSA_free)(rsa *);
    int (*RSA_generate_key_ex)(rsa *, int, bignum *, void *);
    void (*RSA_get0_key)(const rsa *, const bignum **, const bignum **, const bignum **);
    void (*RSA_get0_factors)(const rsa *, const bignum **, const bignum **);
    void (*RSA_get0_crt_params)(const rsa *, const bignum **, const bignum **, const bignum **);
    int (*RSA_set0_key)(rsa *, bignum *, bignum *, bignum *);
    int (*RSA_set0_factors)(rsa *, bignum *, bignum *);
    int (*RSA_set0_crt_params)(rsa *, bignum *, bignum *, bignum *);
    int (*RSA_private_encrypt)(size_t, const uint8_t *, uint8_t *, rsa *, int);
    int (*RSA_public_decrypt)(size_t, const uint8_t *, uint8_t *, rsa *, int);
} functions;

typedef struct {
    contender base;
    functions f;
    void *context, *montgomery, *exchange;
    bignum *modulus, *inputs[MAX_JOBS], *exponents[MAX_JOBS], *powers[MAX_JOBS];
    rsa *key;
} peer;

static functions load(library lib) {
    functions f;
    LOAD(lib, &f, BN_bin2bn);
    LOAD(lib, &f, BN_bn2binpad);
    LOAD(lib, &f, BN_CTX_new);
    LOAD(lib, &f, BN_MONT_CTX_new);
    LOAD(lib, &f, BN_MONT_CTX_set);
    LOAD(lib, &f, BN_mod_exp_mont_consttime);
    LOAD(lib, &f, BN_mod_exp_mont_consttime_x2);
    LOAD(lib, &f, BN_mod_exp2_mont);
    LOAD(lib, &f, DH_new);
    LOAD(lib, &f, DH_set0_pqg);
    LOAD(lib, &f, DH_set0_key);
    LOAD(lib, &f, DH_compute_key_padded);
    LOAD(lib, &f, RSA_new);
    LOAD(lib, &f, RSA_free);
    LOAD(lib, &f, RSA_generate_key_ex);
    LOAD(lib, &f, RSA_get0_key);
    LOAD(lib, &f, RSA_get0_factors);
    LOAD(lib, &f, RSA_get0_crt_params);
    LOAD(lib, &f, RSA_set0_key);
    LOAD(lib, &f, RSA_set0_factors);
    LOAD(lib, &f, RSA_set0_crt_params);
    LOAD(lib, &f, RSA_private_encrypt);
    LOAD(lib, &f, RSA_public_decrypt);
    return f;
}

static bignum *public_exponent(const functions *f) {
    return f->BN_bin2bn((const uint8_t[]){RSA_E >> 16, RSA_E >> 8 & 0xff, RSA_E & 0xff}, 3, NULL);
}

void generate_rsa_key(library lib, workload *work) {
    functions f = load(lib);
    rsa *key = f.RSA_new();
    require(f.RSA_generate_key_ex(key, (int)work->bits, public_exponent(&f), NULL), "making an RSA key");
    const bignum *n = NULL, *parts[KEY_PARTS];
    f.RSA_get0_key(key, &n, NULL, &parts[KEY_D]);
    f.RSA_get0_factors(key, &parts[KEY_P], &parts[KEY_Q]);
    f.RSA_get0_crt_params(key, &parts[KEY_DP], &parts[KEY_DQ], &parts[KEY_QINV]);
    f.BN_bn2binpad(n, work->modulus, (int)work->len);
    for (size_t i = 0; i < KEY_PARTS; i++) f.BN_bn2binpad(parts[i], work->key[i], (int)work->len);
}

static void run_powers(contender *self) {
    peer *p = (peer *)self;
    size_t i = 0;
    for (; i + 1 < self->work->jobs; i += 2) {
        require(p->f.BN_mod_exp_mont_consttime_x2(p->powers[i], p->inputs[i], p->exponents[i], p->modulus,
                                                  p->montgomery, p->powers[i + 1], p->inputs[i + 1],
                                                  p->exponents[i + 1], p->modulus, p->montgomery, p->context),
                "a pair of powers");
    }
    if (i < self->work->jobs) {
        require(p->f.BN_mod_exp_mont_consttime(p->powers[i], p->inputs[i], p->exponents[i], p->modulus, p->context,
                                               p->montgomery),
                "a power");
    }
}

static void collect_powers(contender *self) {
    const peer *p = (peer *)self;
    for (size_t i = 0; i < self->work->jobs; i++)
        p->f.BN_bn2binpad(p->powers[i], self->results[i], (int)self->work->len);
}

static void run_rsa(contender *self) {
    const peer *p = (peer *)self;
    const workload *w = self->work;
    for (size_t i = 0; i < w->jobs; i++) {
        int written = (w->operation == RSA_PRIVATE ? p->f.RSA_private_encrypt : p->f.RSA_public_decrypt)(
            w->len, w->inputs[i], self->results[i], p->key, NO_PADDING);
        require(written == (int)w->len, "an RSA operation");
    }
}

static void run_keygen(contender *self) {
    const peer *p = (peer *)self;
    rsa *key = p->f.RSA_new();
    require(p->f.RSA_generate_key_ex(key, (int)self->work->bits, p->exponents[0], NULL), "making an RSA key");
    p->f.RSA_free(key);
}

/* This one is variable-time. */
static void run_product(contender *self) {
    const peer *p = (peer *)self;
    require(p->f.BN_mod_exp2_mont(p->powers[0], p->inputs[0], p->exponents[0], p->inputs[1], p->exponents[1],
                                  p->modulus, p->context, p->montgomery),
            "a product of powers");
}

static void run_dh(contender *self) {
    const peer *p = (peer *)self;
    require(p->f.DH_compute_key_padded(self->results[0], p->inputs[0], p->exchange) > 0, "a shared secret");
}

static bool prepare_powers(peer *p, const workload *w) {
    const functions *f = &p->f;
    p->context = f->BN_CTX_new();
    p->montgomery = f->BN_MONT_CTX_new();
    for (size_t i = 0; i < MAX_JOBS; i++) {
        p->inputs[i] = f->BN_bin2bn(w->inputs[i], w->len, NULL);
        p->exponents[i] = f->BN_bin2bn(w->exponents[i], w->exp_len, NULL);
        p->powers[i] = f->BN_bin2bn(w->inputs[i], w->len, NULL);
    }
    return f->BN_MONT_CTX_set(p->montgomery, p->modulus, p->context); /* which AWS-LC limits in size */
}

/* With no q, it checks only the range of the peer's value. */
static void prepare_exchange(peer *p) {
    p->exchange = p->f.DH_new();
    require(p->f.DH_set0_pqg(p->exchange, p->modulus, NULL, p->f.BN_bin2bn((const uint8_t[]){2}, 1, NULL)) &&
                p->f.DH_set0_key(p->exchange, p->powers[0], p->exponents[0]),
            "importing a Diffie-Hellman key");
}

static void prepare_key(peer *p, const workload *w) {
    const functions *f = &p->f;
    bignum *parts[KEY_PARTS];
    for (size_t i = 0; i < KEY_PARTS; i++) parts[i] = f->BN_bin2bn(w->key[i], w->len, NULL);
    p->key = f->RSA_new();
    require(f->RSA_set0_key(p->key, p->modulus, public_exponent(f), parts[KEY_D]) &&
                f->RSA_set0_factors(p->key, parts[KEY_P], parts[KEY_Q]) &&
                f->RSA_set0_crt_params(p->key, parts[KEY_DP], parts[KEY_DQ], parts[KEY_QINV]),
            "importing an RSA key");
}

contender *enter_libcrypto(library lib, const workload *w) {
    static void (*const RUN[OPERATIONS])(contender *) = {run_powers, run_rsa,     run_rsa, run_keygen,
                                                         run_powers, run_product, run_dh};
    bool gives_numbers = RUN[w->operation] == run_powers || w->operation == PRODUCT;
    peer *p = new_contender(sizeof *p, w, RUN[w->operation], gives_numbers ? collect_powers : NULL);
    p->f = load(lib);
    p->modulus = p->f.BN_bin2bn(w->modulus, w->len, NULL);
    if (!prepare_powers(p, w)) return NULL;
    if (has_key(w)) prepare_key(p, w);
    if (w->operation == RSA_KEYGEN) p->exponents[0] = public_exponent(&p->f);
    if (w->operation == DH) prepare_exchange(p);
    return &p->base;
}
