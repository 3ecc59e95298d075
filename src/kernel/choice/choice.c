#include "kernel/choice/choice.h"

#include "kernel/registry.h"

#define K(id) &mlane_kernel_##id
/* The kernels of a row whose one Montgomery kernel is the fastest for any work. */
#define ALWAYS(id) \
    K(id), 0, { K(id), K(id), K(id), K(id), K(id), K(id), K(id), K(id) }
static const mlane_choice_row BUILT_IN[] = {
#ifdef MLANE_CHOICES
#include MLANE_CHOICES
#endif
    {0, SIZE_MAX, K(portable_scanning), ALWAYS(portable_cios)},
    {0, 0, NULL, NULL, 0, {NULL}},
};

typedef struct {
    size_t bits;
    size_t waiting;       /* 0 for a product */
    size_t exponent_bits; /* SIZE_MAX if set-up does not count */
    bool is_plain;
} work;

static bool can_do(const mlane_kernel *kernel, work w) {
    if (!kernel || !mlane_kernel_serves(kernel, w.bits)) return false;
    if (kernel->product ? w.waiting || (w.is_plain && kernel->product->step) : !w.waiting) return false;
    if (kernel == &mlane_kernel_low_bits) return true;
    return w.is_plain ? mlane_kernel_is_usable(kernel) : mlane_kernel_is_right_at(kernel, w.bits);
}

static const mlane_kernel *look_up(const mlane_choice_row *row, work w) {
    mlane_features missing = ~mlane_features_in_use();
    for (; row && row->max_bits; row++) {
        if (row->needs & missing || w.bits > row->max_bits) continue;
        const mlane_kernel *kernel = !w.waiting                                    ? row->product
                                     : w.exponent_bits <= row->short_exponent_bits ? row->light
                                                                                   : row->by_waiting[w.waiting - 1];
        if (can_do(kernel, w)) return kernel;
    }
    return NULL;
}

static const mlane_kernel *choose_kernel(mlane_preference preferred, work w) {
    const mlane_kernel *kernel = can_do(preferred.kernel, w) ? preferred.kernel : look_up(preferred.tuned, w);
    if (!kernel) kernel = look_up(BUILT_IN, w);
    for (size_t i = 0; !kernel && mlane_kernel_at(i); i++) {
        if (can_do(mlane_kernel_at(i), w)) kernel = mlane_kernel_at(i);
    }
    return kernel;
}

/* Such a kernel has one loop for every length. */
static const mlane_kernel *choose_plain(size_t bits) {
    return choose_kernel(MLANE_NO_PREFERENCE, (work){bits, 0, SIZE_MAX, true});
}

modlane_status mlane_check_kernels(mlane_preference preferred, size_t bits, size_t exponent_bits) {
    bool has_kernels = mlane_choose_for_one_use(preferred, bits, exponent_bits) && choose_plain(MLANE_MAX_PRODUCT_BITS);
    return has_kernels ? MODLANE_OK : MODLANE_ERR_KERNELS_FAULTY;
}

const mlane_kernel *mlane_choose_product(mlane_preference preferred, size_t bits) {
    return choose_kernel(preferred, (work){bits, 0, SIZE_MAX, false});
}

const mlane_kernel *mlane_choose_montgomery(mlane_preference preferred, size_t bits, size_t waiting) {
    return choose_kernel(preferred, (work){bits, min_size(waiting, MLANE_MAX_JOBS), SIZE_MAX, false});
}

const mlane_kernel *mlane_choose_for_one_use(mlane_preference preferred, size_t bits, size_t exponent_bits) {
    return choose_kernel(preferred, (work){bits, 1, exponent_bits, false});
}

void mlane_plain_mul(limb *r, const limb *a, size_t an, const limb *b, size_t bn) {
    choose_plain(max_size(an, bn) * LIMB_BITS)->product->mul(r, a, an, b, bn);
}
