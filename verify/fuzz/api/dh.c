#include "api.h"

typedef struct {
    mpz_ptr p, g, q; /* q is zero if g has order p - 1 */
    modlane_dh_group *group;
} group_pair;

/* Whether it is from 2 to p - 2. */
static bool is_inside(const group_pair *g, mpz_srcptr value) {
    mpz_ptr negated = new_number();
    mpz_sub(negated, g->p, value);
    return mpz_cmp_ui(value, 2) >= 0 && mpz_cmp_ui(negated, 2) >= 0;
}

/* A named group's prime, with the fuzzer's generator. */
static modlane_dh_parts take_safe_group(group_pair *g) {
    static modlane_dh_group *named[2];
    modlane_dh_parts parts;
    size_t which = take(COUNT_OF(named));
    if (!named[which]) CHECK(!modlane_dh_group_named(&named[which], which ? "ffdhe2048" : "modp_1536", NULL));
    CHECK(!modlane_dh_group_parts(named[which], &parts));
    g->p = number_of(parts.p.data, parts.p.len);
    g->g = take_number(bits_in(g->p));
    g->q = new_number();
    if (mpz_legendre(g->g, g->p) > 0) mpz_fdiv_q_2exp(g->q, g->p, 1);
    return (modlane_dh_parts){.p = parts.p, .g = shortest_bytes_of(g->g)};
}

/* p = q cofactor + 1. */
static modlane_dh_parts take_subgroup(group_pair *g) {
    size_t order_bits = MODLANE_DH_MIN_ORDER_BITS + take(100),
           cofactor_bits = MODLANE_DH_MIN_BITS + 1 - order_bits + take(64);
    g->q = take_number(order_bits);
    mpz_setbit(g->q, order_bits - 1);
    mpz_nextprime(g->q, g->q);
    mpz_ptr cofactor = take_number(cofactor_bits);
    mpz_setbit(cofactor, cofactor_bits - 1);
    g->p = new_number();
    do {
        mpz_add_ui(cofactor, cofactor, 1);
        mpz_mul(g->p, g->q, cofactor);
        mpz_add_ui(g->p, g->p, 1);
    } while (!mpz_probab_prime_p(g->p, 1));
    g->g = power_of(take_number(64), cofactor, g->p);
    return (modlane_dh_parts){shortest_bytes_of(g->p), shortest_bytes_of(g->g), shortest_bytes_of(g->q)};
}

static operand take_private_key(const group_pair *g) {
    size_t size = modlane_dh_private_size(g->group);
    if (take(2)) return take_operand(8 * size + 16);
    uint8_t *key = borrow(size);
    CHECK(!modlane_dh_generate(g->group, key, size));
    mpz_srcptr value = number_of(key, size);
    CHECK(mpz_sgn(value) && mpz_cmp(value, mpz_sgn(g->q) ? g->q : g->p) < 0);
    return (operand){value, key, size};
}

static void check_exchange(const group_pair *g) {
    size_t size = bytes_in(g->p);
    operand key = take_private_key(g);
    output out = take_output(size);
    mpz_srcptr result = power_of(g->g, key.value, g->p);
    check_output(modlane_dh_public(g->group, out.data, out.len, key.data, key.len), out, size,
                 is_inside(g, result) ? 0 : MODLANE_ERR_DH_PRIVATE_KEY, result);

    for (size_t peers = 1 + take(4); peers--;) {
        operand peer = take(4) ? take_base(g->p) : operand_of(power_of(g->g, take_number(64), g->p));
        bool is_member = is_inside(g, peer.value) && !mpz_cmp_ui(power_of(peer.value, g->q, g->p), 1);
        out = take_output(size);
        result = power_of(peer.value, key.value, g->p);
        check_output(modlane_dh_derive(g->group, out.data, out.len, key.data, key.len, peer.data, peer.len), out, size,
                     !is_member             ? MODLANE_ERR_DH_PEER
                     : is_inside(g, result) ? 0
                                            : MODLANE_ERR_DH_PRIVATE_KEY,
                     result);
    }
}

void check_dh(void) {
    if (!rarely(10)) return;
    group_pair g = {0};
    modlane_dh_parts parts = rarely(30) ? take_subgroup(&g) : take_safe_group(&g);
    CHECK(modlane_dh_group_new(&g.group, &parts, options) ==
          (is_inside(&g, g.g) ? MODLANE_OK : MODLANE_ERR_DH_GENERATOR));
    if (g.group) check_exchange(&g);
    modlane_dh_group_free(g.group);
}
