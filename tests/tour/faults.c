/* faults PLANT STOP... < keys
 * Before each call of a tour, fails each of its allocations and each of its draws in turn, in a child process. Prints
 * the call and both counts. PLANT is none, or a fault for the checks to find: leak, unwiped, written or ignored. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tour.h"

enum { MEMORY, RANDOMNESS, RESOURCES };
enum { MOST_BLOCKS = 32, UNWRITTEN = 0xee, NOT_REACHED = 77 };
static const modlane_status ERRORS[RESOURCES] = {MODLANE_ERR_NO_MEMORY, MODLANE_ERR_NO_RANDOMNESS};

static const char *plant;
static const call *current;
static size_t requests_until_failure[RESOURCES]; /* 0 if none is to fail */
static bool has_failed;
static struct {
    uint8_t *start;
    size_t size;
    bool needs_wiping;
} blocks[MOST_BLOCKS];
static size_t block_count;

static bool is_planted(const char *fault) { return has_failed && !strcmp(plant, fault); }

static void require(bool holds, const char *otherwise) {
    if (holds) return;
    fprintf(stderr, "%s at %s: %s\n", current->name, current_stop, otherwise);
    _exit(1);
}

static bool is_all(const void *memory, size_t size, uint8_t value) {
    const uint8_t *bytes = memory;
    return !size || (*bytes == value && !memcmp(bytes, bytes + 1, size - 1));
}

static bool grants(size_t resource) {
    if (!requests_until_failure[resource]) return true;
    if (--requests_until_failure[resource]) return true;
    has_failed = true;
    if (is_planted("written")) out.rows[0][0] = 0;
    return is_planted("ignored");
}

static void *track(void *block, size_t size, bool needs_wiping) {
    if (!block || !current) return block;
    EXPECT(block_count < MOST_BLOCKS);
    blocks[block_count].start = block;
    blocks[block_count].size = size;
    blocks[block_count++].needs_wiping = needs_wiping;
    return block;
}

/* Linked with --wrap, which reaches the calls that take no options too. Only options and tunings, which hold no
 * secret, come from calloc. */
// NOLINTBEGIN(bugprone-reserved-identifier)
void *__real_malloc(size_t size);
void *__real_calloc(size_t count, size_t size);
void __real_free(void *block);
int __real_getentropy(void *bytes, size_t len);

void *__wrap_malloc(size_t size) {
    uint8_t *block = grants(MEMORY) ? __real_malloc(size) : NULL;
    return track(block ? memset(block, UNWRITTEN, size) : NULL, size, true);
}

void *__wrap_calloc(size_t count, size_t size) {
    return track(grants(MEMORY) ? __real_calloc(count, size) : NULL, count * size, false);
}

void __wrap_free(void *block) {
    if (!block || is_planted("leak")) return;
    size_t i = 0;
    while (i < block_count && blocks[i].start != block) i++;
    require(i < block_count, "freed a block that it did not have");
    if (is_planted("unwiped")) blocks[i].start[blocks[i].size - 1] = 1;
    require(!blocks[i].needs_wiping || is_all(block, blocks[i].size, 0), "freed a block unwiped");
    blocks[i] = blocks[--block_count];
    __real_free(block);
}

int __wrap_getentropy(void *bytes, size_t len) { return grants(RANDOMNESS) ? __real_getentropy(bytes, len) : -1; }
// NOLINTEND(bugprone-reserved-identifier)

bool has_randomness(void) { return grants(RANDOMNESS); }

void mark(modlane_bytes bytes, bool is_secret) { (void)bytes, (void)is_secret; }

/* The other jobs of a batch may succeed. */
static void forget_good_jobs(modlane_status error) {
    for (size_t i = 0; i < current->count; i++) {
        modlane_status status = *(const modlane_status *)((const uint8_t *)current->statuses + i * current->stride);
        require(!status || status == error, "gave a job the wrong status");
        if (status) continue;
        require(!is_all(out.rows[i], sizeof out.rows[i], UNWRITTEN), "called a job good and did not do it");
        memset(out.rows[i], UNWRITTEN, sizeof out.rows[i]);
        memset(&out.lens[i], UNWRITTEN, sizeof out.lens[i]);
    }
}

static int try_failing(size_t resource, size_t request) {
    size_t blocks_before = block_count;
    memset(&out, UNWRITTEN, sizeof out);
    requests_until_failure[resource] = request;
    modlane_status status = (modlane_status)invoke(current);
    if (!has_failed) return NOT_REACHED;
    require(status == ERRORS[resource], "gave the wrong status");
    forget_good_jobs(status);
    require(is_all(&out, sizeof out, UNWRITTEN), "wrote an output");
    require(block_count == blocks_before, "leaked a block");
    return 0;
}

/* A child starts from the same state each time, and draws its blinding afresh. */
static size_t fail_in_turn(size_t resource) {
    for (size_t request = 1;; request++) {
        int status = 0;
        pid_t child = fork();
        if (!child) _exit(try_failing(resource, request));
        EXPECT(waitpid(child, &status, 0) == child);
        require(WIFEXITED(status), "crashed");
        if (WEXITSTATUS(status) == NOT_REACHED) return request - 1;
        if (status) _exit(1);
    }
}

word make_call(const call *c) {
    current = c;
    size_t allocations = fail_in_turn(MEMORY), draws = fail_in_turn(RANDOMNESS);
    printf("%s %zu %zu\n", c->name, allocations, draws);
    word result = invoke(c);
    current = NULL;
    return result;
}

int main(int argc, char **argv) {
    EXPECT(argc > 2);
    plant = argv[1];
    take_tour(argv + 2, 0);
    EXPECT(!block_count);
    return 0;
}
