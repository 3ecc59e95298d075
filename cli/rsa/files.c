/* The inputs of `modlane rsa`. */
#include <errno.h>
#include <fcntl.h>
#include <openssl/evp.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "lines.h"
#include "request.h"

/* libcrypto's own buffer for a password. */
enum { MOST_PASSWORD_BYTES = 1023, BLOCK_BYTES = 1 << 16 };

bool is_standard(const char *path) { return !strcmp(path, "-"); }

static int open_input(const char *path) {
    int file = is_standard(path) ? STDIN_FILENO : open(path, O_RDONLY);
    if (file < 0) fail("cannot open %s: %s", path, strerror(errno));
    return file;
}

/* Short only at the end of the file. With no buffer between, no copy of a secret stays behind. */
static size_t fill(uint8_t *out, size_t len, int file, const char *path) {
    size_t done = 0;
    for (ssize_t got = 1; got && done < len; done += (size_t)got) {
        if ((got = read(file, out + done, len - done)) < 0) fail("cannot read %s: %s", path, strerror(errno));
    }
    return done;
}

number read_some(const char *path, size_t most) {
    int file = open_input(path);
    number bytes = {allocate(most + 1), 0};
    bytes.len = fill(bytes.data, most + 1, file, path);
    close(file);
    return bytes;
}

void discard(number bytes) {
    if (bytes.data) OPENSSL_cleanse(bytes.data, bytes.len);
    free(bytes.data);
}

number read_password_line(const request *r) {
    const char *path = r->settings[PASSWORD_FILE];
    if (!path) return (number){NULL, 0};
    enum { MOST_BYTES = MOST_PASSWORD_BYTES + sizeof BYTE_ORDER_MARK };
    int file = open_input(path);
    number line = {allocate(MOST_BYTES + 1), 0};
    while (line.len < MOST_BYTES && fill(line.data + line.len, 1, file, path) && line.data[line.len] != '\n')
        line.len++;
    line.data[line.len] = 0;
    close(file);
    return line;
}

number password_in(number line, const request *r) {
    if (!line.data) return line;
    const char *path = r->settings[PASSWORD_FILE], *start = (const char *)line.data,
               *end = memchr(start, '\r', line.len);
    text password = {start, end ? (size_t)(end - start) : line.len};
    const char *problem = drop_byte_order_mark(&password);
    if (problem) fail("%s: %s", path, problem);
    if (password.len > MOST_PASSWORD_BYTES) fail("%s: a password has at most %d bytes", path, MOST_PASSWORD_BYTES);
    return (number){memcpy(allocate(password.len + 1), password.start, password.len), password.len};
}

void hash_file(uint8_t *digest, const char *path, const char *hash_name) {
    int file = open_input(path);
    uint8_t *block = allocate(BLOCK_BYTES);
    EVP_MD *md = EVP_MD_fetch(NULL, hash_name, NULL);
    EVP_MD_CTX *context = EVP_MD_CTX_new();
    bool is_ok = context && EVP_DigestInit_ex2(context, md, NULL);
    for (size_t len = BLOCK_BYTES; is_ok && len == BLOCK_BYTES;) {
        len = fill(block, BLOCK_BYTES, file, path);
        is_ok = EVP_DigestUpdate(context, block, len);
    }
    if (!is_ok || !EVP_DigestFinal_ex(context, digest, NULL)) require(MODLANE_ERR_HASH_FAILED);
    EVP_MD_CTX_free(context);
    EVP_MD_free(md);
    free(block);
    close(file);
}
