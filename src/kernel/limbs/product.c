/* Fits operands of any length to a product that takes only some. */
#include "kernel/limbs/product.h"

#include "base/limbs.h"

size_t mlane_padded_length(const mlane_product *product, size_t n) {
    size_t granule = max_size(product->step, 1);
    for (unsigned level = 0; level < product->karatsuba.levels && n > granule * product->karatsuba.most_steps;
         level++) {
        granule *= 2;
    }
    return divide_up(n, granule) * granule;
}

/* Two padded operands, their product, and its own scratch. */
size_t mlane_product_scratch(const mlane_product *product, size_t shorter) {
    return product->step ? 8 * mlane_padded_length(product, shorter) : 0;
}

/* Cuts a into pieces as long as b. What stands in r above a piece's place is below B^bn, as b is, so their sum is at
 * most (B^length - 1)(B^bn - 1) + B^bn - 1 and fits length + bn limbs. */
static void mul_in_pieces(const mlane_product *product, limb *r, const limb *a, size_t an, const limb *b, size_t bn,
                          limb *scratch) {
    size_t n = mlane_padded_length(product, bn);
    limb *piece = scratch, *padded = piece + n, *partial = padded + n;
    mlane_copy(padded, n, b, bn);
    for (size_t done = 0; done < an; done += n) {
        size_t length = min_size(an - done, n);
        mlane_copy(piece, n, a + done, length);
        mlane_padded_mul(product, partial, piece, padded, n, partial + 2 * n);
        if (done) mlane_add_limb(partial + bn, length, mlane_add(partial, partial, r + done, bn));
        mlane_copy(r + done, length + bn, partial, length + bn);
    }
}

static void mul_longer_first(const mlane_product *product, limb *r, const limb *a, size_t an, const limb *b, size_t bn,
                             limb *scratch) {
    if (!product->step) {
        product->mul(r, a, an, b, bn);
    } else if (an == bn && bn == mlane_padded_length(product, bn)) {
        mlane_padded_mul(product, r, a, b, bn, scratch);
    } else {
        mul_in_pieces(product, r, a, an, b, bn, scratch);
    }
}

void mlane_product_mul(const mlane_product *product, limb *r, const limb *a, size_t an, const limb *b, size_t bn,
                       limb *scratch) {
    mul_longer_first(product, r, an < bn ? b : a, max_size(an, bn), an < bn ? a : b, min_size(an, bn), scratch);
}

void mlane_product_sqr(const mlane_product *product, limb *r, const limb *a, size_t n, limb *scratch) {
    size_t padded = mlane_padded_length(product, n);
    if (padded == n) {
        mlane_padded_sqr(product, r, a, n, scratch);
        return;
    }
    limb *square = scratch + padded;
    mlane_copy(scratch, padded, a, n);
    mlane_padded_sqr(product, square, scratch, padded, square + 2 * padded);
    mlane_copy(r, 2 * n, square, 2 * n);
}
