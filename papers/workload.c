/* workload OPERATION BITS SECONDS KERNEL
 * One operation, for the papers' experiments. Products and Montgomery products are the kernel's own functions, as the
 * papers time them; powers and RSA go through the public API. */
#include <stdlib.h>
#include <string.h>

#include "cli/sample.h"
#include "kernel/registry.h"
#include "measure.h"
#include "mod/mod.h"

static sample work;
static const mlane_kernel *kernel;
static const mlane_context *context;
static modlane_rsa_key *key;
static size_t n;
static _Alignas(MLANE_ALIGNMENT) limb a[1 << 11], b[1 << 11], r[1 << 12], scratch[1 << 15];

static void multiply(void) { mlane_padded_mul(kernel->product, r, a, b, n, scratch); }
static void square(void) { mlane_padded_sqr(kernel->product, r, a, n, scratch); }
static void montgomery_multiply(void) { mlane_mul(context, a, a, b, scratch); }
static void montgomery_square(void) { mlane_sqr(context, a, a, 1, scratch); }
static void power(void) { require(modlane_pow_batch(work.jobs, 1, NULL)); }
static void rsa_private(void) { require(modlane_rsa_private(key, work.results, work.len, work.bases, work.len - 1)); }
static void rsa_public(void) { require(modlane_rsa_public(key, work.results, work.len, work.bases, work.len - 1)); }

static const struct {
    const char *name;
    void (*run)(void);
    bool is_product;
} OPERATIONS[] = {{"multiply", multiply, true},
                  {"square", square, true},
                  {"montgomery-multiply", montgomery_multiply, false},
                  {"montgomery-square", montgomery_square, false},
                  {"power", power, false},
                  {"rsa-private", rsa_private, false},
                  {"rsa-public", rsa_public, false}};

int main(int argc, char **argv) {
    size_t op = 0;
    while (argc == 5 && op < COUNT_OF(OPERATIONS) && strcmp(OPERATIONS[op].name, argv[1]) != 0) op++;
    if (argc != 5 || op == COUNT_OF(OPERATIONS)) fail("usage: workload OPERATION BITS SECONDS KERNEL");
    size_t bits = parse_count("BITS", argv[2], MODLANE_MAX_MODULUS_BITS);
    modlane_options *options = options_preferring(argv[4]);
    kernel = mlane_kernel_named(argv[4]);
    n = limbs_for_bits(bits);
    if (!kernel->product == OPERATIONS[op].is_product || !mlane_kernel_serves(kernel, bits) ||
        (kernel->product && mlane_padded_length(kernel->product, n) != n)) {
        fail("%s does not do that at %zu bits", kernel->name, bits);
    }
    make_sample(&work, bits, bits, 1, options);
    if (!strncmp(argv[1], "rsa", 3)) key = make_sample_key(bits, options);
    context = &work.mods[0]->components[0].context;
    memcpy(a, context->one, context->shape.value_size);
    memcpy(b, context->r_squared, context->shape.value_size);
    measure(OPERATIONS[op].run, strtod(argv[3], NULL));
    return 0;
}
