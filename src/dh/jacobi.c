/* The divsteps of base/gcd.c, but adding where they subtract, as Wuille proposed: f and g then stay positive, so their
 * low bits are enough to follow the symbol. They meet at their gcd after about three steps a bit. No bound is proved.
 */
#include "dh/jacobi.h"

#include "base/limbs.h"

/* The last of these steps still knows three bits of f. */
enum { STEPS = LIMB_BITS - 2, MOST_STEPS_A_BIT = 6 };

/* A number's low limb, and 2^(steps done) times the number as a sum of the f and g that the round began with. */
typedef struct {
    limb low, of_f, of_g;
} tracked;

typedef struct {
    tracked f, g;
    signed_limb lead; /* the divsteps' delta */
    limb flips;       /* bit 0 is set if the symbol of the original numbers is minus that of these */
} state;

static inline state run_steps(state s) {
    for (unsigned left = STEPS;;) {
        unsigned halvings = (unsigned)__builtin_ctzll(s.g.low | (limb)1 << left);
        s.g.low >>= halvings;
        s.f.of_f <<= halvings;
        s.f.of_g <<= halvings;
        s.lead += (signed_limb)halvings;
        s.flips ^= halvings & (s.f.low >> 1 ^ s.f.low >> 2); /* 2 is no square if f is 3 or 5 mod 8 */
        if (!(left -= halvings)) return s;
        if (s.lead > 0) {
            s.flips ^= (s.f.low & s.g.low) >> 1; /* reciprocity */
            s = (state){s.g, s.f, -s.lead, s.flips};
        }
        /* One multiple of f serves all the steps before the next swap, up to the five bits that 3f ^ 2 inverts. */
        unsigned bits = (unsigned)min_size(min_size((size_t)(1 - s.lead), left), 5);
        limb multiple = (0 - s.g.low) * (3 * s.f.low ^ 2) & (((limb)1 << bits) - 1);
        s.g = (tracked){s.g.low + multiple * s.f.low, s.g.of_f + multiple * s.f.of_f, s.g.of_g + multiple * s.f.of_g};
    }
}

/* A row's two factors sum to at most 2^STEPS, so a limb's terms and carry fit a wide, and no number grows. */
static void apply(limb *f, limb *g, size_t n, tracked new_f, tracked new_g) {
    wide f_sum = 0, g_sum = 0;
    limb f_bits = 0, g_bits = 0;
    for (size_t i = 0; i <= n; i++) {
        if (i < n) {
            f_sum += (wide)new_f.of_f * f[i] + (wide)new_f.of_g * g[i];
            g_sum += (wide)new_g.of_f * f[i] + (wide)new_g.of_g * g[i];
        }
        if (i) {
            f[i - 1] = f_bits | (limb)f_sum << (LIMB_BITS - STEPS);
            g[i - 1] = g_bits | (limb)g_sum << (LIMB_BITS - STEPS);
        }
        f_bits = (limb)f_sum >> STEPS;
        g_bits = (limb)g_sum >> STEPS;
        f_sum >>= LIMB_BITS;
        g_sum >>= LIMB_BITS;
    }
}

int mlane_jacobi_vartime(limb *g, limb *f, size_t n) {
    state s = {.lead = 1};
    for (size_t rounds = MOST_STEPS_A_BIT * n + 8; rounds; rounds--) {
        if (f[0] == 1 && mlane_is_zero(f + 1, n - 1)) return s.flips & 1 ? -1 : 1;
        s = run_steps((state){{f[0], 1, 0}, {g[0], 0, 1}, s.lead, s.flips});
        apply(f, g, n, s.f, s.g);
        if (n > 1 && !(f[n - 1] | g[n - 1])) n--;
    }
    return 0;
}
