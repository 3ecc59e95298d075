#ifndef MLANE_DH_GROUP_H
#define MLANE_DH_GROUP_H

#include "mod/mod.h"
#include "modlane/dh.h"
#include "modlane/powers.h"

struct modlane_dh_group {
    modlane_mod *p;
    modlane_fixed_base *g;
    modlane_dh_parts parts;
    /* Of which numbers the powers of g consist. */
    enum { MLANE_DH_SUBGROUP, MLANE_DH_SQUARES, MLANE_DH_ALL } members;
    modlane_bytes private_bound; /* a new private key is from 1 to this */
};

/* Whether a public number is from 2 to p - 2 and one of the `members`. Returns `refusal` if not. */
modlane_status mlane_dh_check_member(const modlane_dh_group *group, modlane_bytes number, modlane_status refusal);

#endif
