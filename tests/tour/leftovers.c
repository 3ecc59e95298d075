/* leftovers KEEP SEEDS STOP... < keys, once for each seed
 * Takes a tour for each seed, in children of one process so that their addresses agree. Each call runs on a painted
 * stack of its own. A line then gives the kernel, the stop, the call, hashes of that stack and of the registers, and
 * the bytes used and the bytes wiped. KEEP is nothing, or stack or registers to leave that wipe out. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <ucontext.h>
#include <unistd.h>

#include "registers.h"
#include "tour.h"

enum { PAINT = 0x6b, MOST_WIPES = 8 };
/* What calling the stand-in below may itself write under the bottom: a return address, or a register window. */
enum { CALL_BYTES = 192 };

static bool keeps_stack, keeps_registers;
static _Alignas(64) uint8_t stack[1 << 15];
static uint8_t *bottoms[MOST_WIPES]; /* the last is that of the outermost call */
static size_t wipe_count;

static ucontext_t caller, fibre;
static call current;
static word result;
static mlane_features cpu;
static registers after;

// NOLINTBEGIN(bugprone-reserved-identifier)
void __real_mlane_clear_registers(void);
void __real_mlane_wipe_stack(void *bottom, void *top);

void __wrap_mlane_clear_registers(void) {
    if (!keeps_registers) __real_mlane_clear_registers();
}

void __wrap_mlane_wipe_stack(void *bottom, void *top) {
    bottoms[wipe_count++ % MOST_WIPES] = bottom;
    if (!keeps_stack) __real_mlane_wipe_stack(bottom, top);
}

static void run_fibre(void) {
    __real_mlane_clear_registers(); /* of the tour's own secrets */
    word returned = invoke(&current);
    copy_registers(&after, cpu);
    result = returned;
}
// NOLINTEND(bugprone-reserved-identifier)

void mark(modlane_bytes bytes, bool is_secret) { (void)bytes, (void)is_secret; }

bool has_randomness(void) { return true; }

static unsigned long long hash(const void *memory, size_t size) {
    uint64_t state = 0;
    for (uint64_t piece = 0; size; size -= sizeof piece) {
        memcpy(&piece, (const uint8_t *)memory + size - sizeof piece, sizeof piece);
        state = (state ^ piece) * 0x9e3779b97f4a7c15;
        state ^= state >> 32;
    }
    return state;
}

/* Down to a multiple of eight. */
static size_t bytes_used(void) {
    const uint8_t painted[] = {PAINT, PAINT, PAINT, PAINT, PAINT, PAINT, PAINT, PAINT};
    size_t used = sizeof stack;
    while (used && !memcmp(stack + sizeof stack - used, painted, sizeof painted)) used -= sizeof painted;
    return used;
}

word make_call(const call *c) {
    current = *c;
    wipe_count = 0;
    memset(stack, PAINT, sizeof stack);
    memset(&after, 0, sizeof after);
    makecontext(&fibre, run_fibre, 0);
    EXPECT(!swapcontext(&caller, &fibre) && wipe_count <= MOST_WIPES);
    for (size_t i = 0; keeps_stack && i < wipe_count; i++) memset(bottoms[i] - CALL_BYTES, PAINT, CALL_BYTES);
    /* i686 passes arguments on the stack, and those are the caller's to wipe. */
    uint8_t *arguments = memmem(stack + sizeof stack - CALL_BYTES, CALL_BYTES, c->arguments, sizeof c->arguments);
    if (arguments) memset(arguments, 0, sizeof c->arguments);
    size_t used = bytes_used(), wiped = wipe_count ? (size_t)(stack + sizeof stack - bottoms[wipe_count - 1]) : 0;
    printf("%s %s %s %llx %llx %zu %zu\n", current_kernel, current_stop, c->name,
           hash(stack + sizeof stack - used, used), hash(&after, sizeof after), used, wiped);
    return result;
}

int main(int argc, char **argv) {
    EXPECT(argc > 3 && !setvbuf(stdin, NULL, _IONBF, 0) && !getcontext(&fibre));
    keeps_stack = !strcmp(argv[1], "stack");
    keeps_registers = !strcmp(argv[1], "registers");
    cpu = mlane_cpu_hardware();
    EXPECT(modlane_cpu_name()); /* the kernels' own tests go deep, but hold no secret */
    static modlane_options *first_block;
    EXPECT(!modlane_options_new(&first_block)); /* malloc draws a key at its first use */
    fibre.uc_stack = (stack_t){.ss_sp = stack, .ss_size = sizeof stack};
    fibre.uc_link = &caller;
    for (unsigned seed = 0; seed < strtoul(argv[2], NULL, 10); seed++) {
        int status = 0;
        if (!fork()) {
            take_tour(argv + 3, seed);
            return 0;
        }
        EXPECT(wait(&status) > 0 && !status);
    }
    return 0;
}
