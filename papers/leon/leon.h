/* An interpreter of a LEON-2 with the cryptography extensions, for static 32-bit SPARC Linux programs. */
#ifndef LEON_H
#define LEON_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { G1 = 1, O0 = 8, SP = 14, O7 = 15, LOCALS = 16, INS = 24, MOST_WINDOWS = 4096 };
enum { CARRY = 1, OVERFLOW = 2, ZERO = 4, NEGATIVE = 8 };

/* The C library's versions of these are written for UltraSPARC's vector unit, so the interpreter does their work. */
typedef enum { MEMCPY, MEMMOVE, MEMSET, BUILT_INS } built_in;

typedef struct {
    uint8_t *memory; /* all 4 GiB */
    uint32_t pc, npc;
    /* V8 has 32 bits of each register, and only icc. Debian's C library is V8+, and needs the rest. */
    uint64_t r[32];
    unsigned icc, xcc, asi;
    uint64_t windows[MOST_WINDOWS][16];
    size_t depth;
    uint32_t f[64];
    unsigned fcc[4];
    uint32_t asr18, y, asr20; /* the accumulator, from low to high */

    unsigned multiplier_latency;
    uint64_t cycles, multiplier_free_at;
    unsigned just_loaded; /* a register, or 0 */

    bool traces;
    uint64_t instructions, trace_hash; /* of every instruction's address, and of every access's */

    uint32_t heap_end, mappings_start, mappings_end;
    size_t live_mappings;
} leon;

__attribute__((format(printf, 1, 2))) _Noreturn void stop(const char *format, ...);

static inline uint32_t field(uint32_t word, unsigned low, unsigned bits) { return word >> low & ((1U << bits) - 1); }

static inline void trace(leon *cpu, uint32_t address) {
    if (cpu->traces) cpu->trace_hash = ((cpu->trace_hash << 5 | cpu->trace_hash >> 59) ^ address) * 0x9e3779b97f4a7c15;
}

/* Big-endian, of 1 to 8 bytes, and aligned. */
uint64_t load(leon *cpu, uint32_t address, unsigned size);
void store(leon *cpu, uint32_t address, unsigned size, uint64_t value);

void map(leon *cpu, uint32_t start, uint32_t size, int access);
void load_program(leon *cpu, char **arguments);

/* Runs until the program exits. */
_Noreturn void run(leon *cpu);
_Noreturn void unknown_instruction(const leon *cpu, uint32_t word);

/* The floating-point unit, as far as printing and timing need it. */
void float_operation(leon *cpu, uint32_t word);
void float_access(leon *cpu, uint32_t word, uint32_t address);
bool float_condition(const leon *cpu, unsigned condition, unsigned fcc);

void system_call(leon *cpu);
void run_built_in(leon *cpu, built_in which);

#endif
