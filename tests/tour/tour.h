/* A tour makes public calls through one function, which each program here defines for its own purpose. A route is a
 * list of stops, such as `kernel=adx-sos modulus=32 rsa`; tests/support/routes.py has one that reaches every call. */
#ifndef TESTS_TOUR_H
#define TESTS_TOUR_H

#include "programs/support.h"

enum { JOBS = 9, MOST_BYTES = MODLANE_MAX_MODULUS_BITS / 8, MOST_ARGUMENTS = 9 };

/* All that calls write, but for residues. No call reads it. Job i of a batch has row i and length i. */
typedef struct {
    uint8_t rows[JOBS][3 * MOST_BYTES];
    size_t lens[JOBS];
    int32_t answer;
    union {
        modlane_options *options;
        modlane_tuning *tuning;
        modlane_mod *mod;
        modlane_ring *ring;
        modlane_residue *residue;
        modlane_fixed_base *base;
        modlane_rsa_key *key;
        modlane_dh_group *group;
        modlane_kernel_info kernel;
        modlane_rsa_parts key_parts;
        modlane_dh_parts group_parts;
    };
} outputs;
extern outputs out;

/* Every argument of the API travels as a word, on every target. */
typedef uintptr_t word;
typedef word any_function(word, word, word, word, word, word, word, word, word);

typedef struct {
    const char *name;
    void (*function)(void);
    word arguments[MOST_ARGUMENTS];
    const modlane_status *statuses; /* of a batch */
    size_t stride, count;
} call;

static inline word invoke(const call *c) {
    const word *a = c->arguments;
    return ((any_function *)c->function)(a[0], a[1], a[2], a[3], a[4], a[5], a[6], a[7], a[8]);
}

/* The program's part. */
word make_call(const call *c);
void mark(modlane_bytes bytes, bool is_secret);
bool has_randomness(void);

/* Reads n e d p q, n3 p3 q3 r3 and P Q from standard input. The seed decides every other secret. */
void take_tour(char **route, unsigned seed);
extern const char *current_kernel, *current_stop;

#define WORDS(a, b, c, d, e, f, g, h, i, ...) \
    {(word)(a), (word)(b), (word)(c), (word)(d), (word)(e), (word)(f), (word)(g), (word)(h), (word)(i)}
#define DESCRIBED(name, ...) \
    "modlane_" #name, (void (*)(void))modlane_##name, WORDS(__VA_ARGS__, 0, 0, 0, 0, 0, 0, 0, 0, 0)
#define TYPE_CHECKED(name, ...) (void)sizeof(__typeof__(modlane_##name(__VA_ARGS__)) *)

/* A call's result, its status, and a check that it succeeds. */
#define VALUE(name, ...) (TYPE_CHECKED(name, __VA_ARGS__), make_call(&(call){DESCRIBED(name, __VA_ARGS__), NULL, 0, 0}))
#define STATUS(...) ((modlane_status)VALUE(__VA_ARGS__))
#define CALL(...) expect(!STATUS(__VA_ARGS__), #__VA_ARGS__, __FILE__, __LINE__)
#define BATCH(jobs, count, name, ...) \
    (TYPE_CHECKED(name, __VA_ARGS__), \
     expect(!(modlane_status)make_call(&(call){DESCRIBED(name, __VA_ARGS__), &(jobs)->status, sizeof *(jobs), count}), \
            #name, __FILE__, __LINE__))

#endif
