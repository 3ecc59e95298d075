#include <modlane.h>
#include <stdio.h>
#include <string.h>

#include "race.h"

typedef struct {
    contender base;
    const modlane_options *options;
    modlane_mod *mod;
    modlane_fixed_base *fixed_base;
    modlane_dh_group *group;
    modlane_pow_job powers[MAX_JOBS];
    modlane_rsa_job rsa[MAX_JOBS];
} ours;

static void check(modlane_status status) { require(!status, modlane_status_message(status)); }

static void run_power(const modlane_pow_job *p) {
    check(modlane_mod_pow(p->mod, p->out, p->out_len, p->base, p->base_len, p->exp, p->exp_len));
}

static void run_powers(contender *self) {
    ours *o = (ours *)self;
    if (self->work->jobs > 1) check(modlane_pow_batch(o->powers, self->work->jobs, NULL));
    if (self->work->jobs == 1) run_power(o->powers);
}

static void run_rsa(contender *self) {
    modlane_rsa_job *r = ((ours *)self)->rsa;
    bool is_private = self->work->operation == RSA_PRIVATE;
    check(self->work->jobs > 1
              ? (is_private ? modlane_rsa_private_batch : modlane_rsa_public_batch)(r, self->work->jobs, NULL)
              : (is_private ? modlane_rsa_private : modlane_rsa_public)(r->key, r->out, r->out_len, r->in, r->in_len));
}

static void run_keygen(contender *self) {
    modlane_rsa_key *key = NULL;
    check(modlane_rsa_key_generate(&key, self->work->bits, NULL, 0, ((ours *)self)->options));
    require(modlane_rsa_key_bits(key) == self->work->bits, "making a key");
    modlane_rsa_key_free(key);
}

static void run_fixed_base(contender *self) {
    const workload *w = self->work;
    check(modlane_fixed_base_pow(((ours *)self)->fixed_base, self->results[0], w->len, w->exponents[0], w->exp_len));
}

static void multiply_powers(contender *self, const number *bases, modlane_bytes first, modlane_bytes second) {
    size_t len = self->work->len;
    const modlane_power powers[] = {{{bases[0], len}, first}, {{bases[1], len}, second}};
    check(modlane_mod_pow_product(((ours *)self)->mod, self->results[0], len, powers, 2));
}

static void run_product(contender *self) {
    const workload *w = self->work;
    multiply_powers(self, w->inputs, (modlane_bytes){w->exponents[0], w->exp_len},
                    (modlane_bytes){w->exponents[1], w->exp_len});
}

static void run_dh(contender *self) {
    const workload *w = self->work;
    check(modlane_dh_derive(((ours *)self)->group, self->results[0], w->len, w->exponents[0], w->exp_len, w->inputs[0],
                            w->len));
}

static modlane_dh_group *group_of(const workload *w, const modlane_options *options) {
    char name[32];
    modlane_dh_group *group = NULL;
    snprintf(name, sizeof name, "ffdhe%zu", w->bits);
    check(modlane_dh_group_named(&group, name, options));
    return group;
}

void start_exchange(workload *w) {
    modlane_dh_group *group = group_of(w, NULL);
    modlane_dh_parts parts;
    check(modlane_dh_group_parts(group, &parts));
    memcpy(w->modulus, parts.p.data, w->len);
    w->exp_len = modlane_dh_private_size(group);
    check(modlane_dh_generate(group, w->exponents[0], w->exp_len));
    check(modlane_dh_generate(group, w->exponents[1], w->exp_len));
    check(modlane_dh_public(group, w->inputs[0], w->len, w->exponents[1], w->exp_len));
    modlane_dh_group_free(group);
}

static contender *prepare(const workload *w, const modlane_options *options) {
    static void (*const RUN[OPERATIONS])(contender *) = {run_powers,     run_rsa,     run_rsa, run_keygen,
                                                         run_fixed_base, run_product, run_dh};
    static const uint8_t E[] = {RSA_E >> 16, RSA_E >> 8 & 0xff, RSA_E & 0xff};
    const modlane_bytes primes[] = {{w->key[KEY_P], w->len}, {w->key[KEY_Q], w->len}};
    const modlane_rsa_parts parts = {{w->modulus, w->len}, {E, sizeof E}, {w->key[KEY_D], w->len}, primes, 2};
    modlane_rsa_key *key = NULL;
    ours *o = new_contender(sizeof *o, w, RUN[w->operation], NULL);
    o->options = options;
    check(has_key(w) ? modlane_rsa_key_new(&key, &parts, options)
                     : modlane_mod_new(&o->mod, w->modulus, w->len, options));
    if (w->operation == FIXED_BASE)
        check(modlane_fixed_base_new(&o->fixed_base, o->mod, w->inputs[0], w->len, w->exp_len));
    if (w->operation == DH) o->group = group_of(w, options);
    for (size_t i = 0; i < MAX_JOBS; i++) {
        uint8_t *out = o->base.results[i];
        o->powers[i] =
            (modlane_pow_job){o->mod, out, w->len, w->inputs[i], w->len, w->exponents[i], w->exp_len, MODLANE_OK};
        o->rsa[i] = (modlane_rsa_job){key, out, w->len, w->inputs[i], w->len, MODLANE_OK};
    }
    return &o->base;
}

contender *enter_modlane(library lib, const workload *work) {
    (void)lib;
    return prepare(work, NULL);
}

static void run_with_set_up(contender *self) {
    const workload *w = self->work;
    check(modlane_powmod(self->results[0], w->len, w->inputs[0], w->len, w->exponents[0], w->len, w->modulus, w->len));
}

contender *enter_modlane_with_set_up(library lib, const workload *work) {
    (void)lib;
    return work->operation == POWER && work->jobs == 1 ? new_contender(sizeof(contender), work, run_with_set_up, NULL)
                                                       : NULL;
}

static void run_apart(contender *self) {
    for (size_t i = 0; i < 2; i++) run_power(&((ours *)self)->powers[i]);
}

/* Outside the time. */
static void join_powers(contender *self) {
    const modlane_bytes one = {(const uint8_t[]){1}, 1};
    multiply_powers(self, (const number *)self->results, one, one);
}

contender *enter_modlane_apart(library lib, const workload *work) {
    if (work->operation != PRODUCT) return NULL;
    contender *c = enter_modlane(lib, work);
    c->run = run_apart;
    c->collect = join_powers;
    return c;
}

enum { LIST_BYTES = 256 };

static void note_kernel(void *context, const char *kernel, size_t jobs) {
    (void)jobs;
    char *list = context;
    size_t used = strlen(list);
    if (!strstr(list, kernel)) snprintf(list + used, LIST_BYTES - used, "%s\"%s\"", used ? ", " : "", kernel);
}

void print_kernels(const workload *work) {
    char list[LIST_BYTES] = "";
    modlane_options *options = NULL;
    check(modlane_options_new(&options));
    check(modlane_options_set_observer(options, note_kernel, list));
    contender *watched = prepare(work, options);
    list[0] = 0; /* making a key computes too */
    watched->run(watched);
    printf("[%s]", list);
}
