/* What `modlane rsa` was asked to do. Every function here fails in place of returning a failure. */
#ifndef CLI_RSA_REQUEST_H
#define CLI_RSA_REQUEST_H

#include <modlane/openssl.h>

#include "number.h"

typedef enum { KEYGEN, SIGN, VERIFY, ENCRYPT, DECRYPT, ACTIONS } action;
typedef enum {
    KEY,
    IN,
    OUT,
    SIGNATURE,
    PASSWORD_FILE,
    PUBLIC_OUT,
    BITS,
    HASH,
    MASK_HASH,
    PADDING,
    SALT_LENGTH,
    SETTINGS
} setting;

typedef struct {
    action action;
    const char *settings[SETTINGS]; /* NULL where not given */
} request;

/* files.c. A path of "-" is standard input or output. */

bool is_standard(const char *path);

/* Up to `most` + 1 bytes, so that the caller can tell a longer file. `discard` wipes and frees them. */
number read_some(const char *path, size_t most);
void discard(number bytes);

/* The password file up to its first line feed, and that line as a person sees it. Both end in a zero and are for
 * `discard`; their data is NULL if there is no such file. */
number read_password_line(const request *r);
number password_in(number line, const request *r);

void hash_file(uint8_t *digest, const char *path, const char *hash_name);

/* keys.c */

int make_key(const request *r);
modlane_rsa_key *load_key(const request *r, modlane_key_limits *limits);

/* actions.c */

int use_key(const request *r);

/* padding.c */

typedef struct {
    modlane_rsa_padding padding;
    const char *hash_name;
    modlane_hash *hash, *mask_hash;
} chosen_padding;

chosen_padding choose_padding(const request *r, const modlane_key_limits *limits);

#endif
