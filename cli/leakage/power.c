/* A power with its modulus's set-up: 0^0 mod 2^(bits - 1) + 1, against three random numbers. */
#include "experiments.h"

enum { BASE, EXPONENT, MODULUS, OPERANDS };

static void prepare(workbench *w, unsigned group) {
    static const uint8_t ZERO[MOST_LEAKAGE_BYTES];
    uint8_t random[MOST_LEAKAGE_BYTES], *modulus = w->input + MODULUS * w->size;
    for (size_t i = 0; i < OPERANDS; i++) {
        draw_number(w, random, w->bits);
        pick(w->input + i * w->size, group, ZERO, random, w->size);
    }
    /* Its length and its count of trailing zeros are public. */
    modulus[0] |= (uint8_t)(1U << (w->bits - 1) % 8);
    modulus[w->size - 1] |= 1;
}

static modlane_status compute(workbench *w, bool is_vartime) {
    modlane_mod *mod = NULL;
    require(modlane_mod_new(&mod, w->input + MODULUS * w->size, w->size, user_options));
    modlane_status status = (is_vartime ? modlane_mod_pow_vartime : modlane_mod_pow)(
        mod, w->output, w->size, w->input + BASE * w->size, w->size, w->input + EXPONENT * w->size, w->size);
    modlane_mod_free(mod);
    return status;
}

static modlane_status raise_in_constant_time(workbench *w) { return compute(w, false); }
static modlane_status raise_in_variable_time(workbench *w) { return compute(w, true); }

const experiment POWER_EXPERIMENT = {"power", .prepare = prepare, .call = raise_in_constant_time};
const experiment VARTIME_EXPERIMENT = {"planted-vartime", .prepare = prepare, .call = raise_in_variable_time,
                                       .is_planted = true};
