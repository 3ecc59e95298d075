#include "prime/fermat.h"

#include "base/bytes.h"
#include "base/limbs.h"

static mlane_task task_for(const mlane_screen *screen, const mlane_candidate *c) {
    return (mlane_task){.modulus = &c->modulus,
                        .preferred = screen->options->preferred,
                        .exponent = {c->exponent, screen->bits},
                        .value = c->power};
}

void mlane_screen_lay_out(mlane_screen *screen, size_t bits, size_t most, const modlane_options *options,
                          mlane_arena *arena) {
    size_t limbs = limbs_for_bits(bits), jobs = mlane_choose_montgomery(options->preferred, bits, most)->jobs;
    *screen = (mlane_screen){.options = options, .bits = bits, .count = min_size(most, jobs)};
    for (mlane_candidate *c = screen->candidates; c < screen->candidates + screen->count; c++) {
        c->modulus = (mlane_modulus){.bits = bits, .limbs = limbs};
        c->value = mlane_take_limbs(arena, limbs);
        c->normal = mlane_take_limbs(arena, limbs);
        c->power = mlane_take_limbs(arena, limbs);
        c->exponent = mlane_take(arena, bytes_for_bits(bits));
    }
    mlane_task task = task_for(screen, screen->candidates);
    screen->scratch_size = mlane_task_scratch(&task, screen->count, MLANE_SECRET);
}

void mlane_screen_run(mlane_screen *screen, void *scratch) {
    size_t limbs = limbs_for_bits(screen->bits), len = bytes_for_bits(screen->bits);
    mlane_task tasks[MLANE_MAX_JOBS];
    for (size_t i = 0; i < screen->count; i++) {
        mlane_candidate *c = &screen->candidates[i];
        mlane_modulus_init(&c->modulus, c->value, c->normal, screen->bits);
        mlane_to_bytes(c->exponent, len, c->value, limbs);
        c->exponent[len - 1] ^= 1;
        mlane_set_limb(c->power, limbs, 2);
        tasks[i] = task_for(screen, c);
    }
    mlane_run_tasks(tasks, screen->count, MLANE_SECRET, screen->options, scratch);
    for (mlane_candidate *c = screen->candidates; c < screen->candidates + screen->count; c++) {
        c->power[0] ^= 1;
        c->passed = mlane_declassify(mlane_is_zero(c->power, limbs));
    }
}
