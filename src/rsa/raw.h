#ifndef MLANE_RSA_RAW_H
#define MLANE_RSA_RAW_H

#include "rsa/key.h"

/* Private operations on fixed inputs, with no blinding. */
modlane_status mlane_rsa_try_key(const modlane_rsa_key *key);

#endif
