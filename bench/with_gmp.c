/* GMP's mpz_powm, which is variable-time, and mpz_powm_sec. Converting numbers is outside its time. */
#include "race.h"

typedef struct {
    int allocated, size;
    void *limbs;
} mpz;

typedef struct {
    contender base;
    void (*powm)(mpz *, const mpz *, const mpz *, const mpz *);
    size_t (*sizeinbase)(const mpz *, int);
    void *(*export)(void *, size_t *, int, size_t, int, size_t, const mpz *);
    mpz modulus, inputs[MAX_JOBS], exponents[MAX_JOBS], powers[MAX_JOBS];
} peer;

static void run(contender *self) {
    peer *p = (peer *)self;
    for (size_t i = 0; i < self->work->jobs; i++) p->powm(&p->powers[i], &p->inputs[i], &p->exponents[i], &p->modulus);
}

static void collect(contender *self) {
    const peer *p = (peer *)self;
    for (size_t i = 0; i < self->work->jobs; i++) {
        size_t len = (p->sizeinbase(&p->powers[i], 2) + 7) / 8;
        p->export(self->results[i] + self->work->len - len, NULL, 1, 1, 0, 0, &p->powers[i]);
    }
}

static void read_number(library lib, mpz *out, const uint8_t *bytes, size_t len) {
    void (*init)(mpz *) = NULL;
    void (*import)(mpz *, size_t, int, size_t, int, size_t, const void *) = NULL;
    load_function(lib, (void *)&init, "__gmpz_init");
    load_function(lib, (void *)&import, "__gmpz_import");
    init(out);
    import(out, len, 1, 1, 0, 0, bytes);
}

static contender *enter(library lib, const workload *w, const char *function) {
    if (w->operation != POWER && w->operation != FIXED_BASE && w->operation != DH) return NULL;
    peer *p = new_contender(sizeof *p, w, run, collect);
    load_function(lib, (void *)&p->powm, function);
    load_function(lib, (void *)&p->sizeinbase, "__gmpz_sizeinbase");
    load_function(lib, (void *)&p->export, "__gmpz_export");
    read_number(lib, &p->modulus, w->modulus, w->len);
    for (size_t i = 0; i < w->jobs; i++) {
        read_number(lib, &p->inputs[i], w->inputs[i], w->len);
        read_number(lib, &p->exponents[i], w->exponents[i], w->exp_len);
        read_number(lib, &p->powers[i], w->modulus, w->len);
    }
    return &p->base;
}

contender *enter_gmp(library lib, const workload *work) { return enter(lib, work, "__gmpz_powm"); }

contender *enter_gmp_sec(library lib, const workload *work) { return enter(lib, work, "__gmpz_powm_sec"); }
