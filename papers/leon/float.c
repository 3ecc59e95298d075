/* Double precision, rounded to nearest, with no exceptions. No kernel uses it, so each operation costs one cycle. */
#include <string.h>

#include "leon.h"

static uint32_t *pair(leon *cpu, uint32_t number) { return &cpu->f[(number & 30) | (number & 1) << 5]; }
static uint64_t get_bits(const uint32_t *f) { return (uint64_t)f[0] << 32 | f[1]; }

static void set_bits(uint32_t *f, uint64_t bits) {
    f[0] = (uint32_t)(bits >> 32);
    f[1] = (uint32_t)bits;
}

static double get(const uint32_t *f) {
    double value = 0;
    memcpy(&value, &(uint64_t){get_bits(f)}, sizeof value);
    return value;
}

static void set(uint32_t *f, double value) {
    uint64_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    set_bits(f, bits);
}

void float_operation(leon *cpu, uint32_t word) {
    static const uint32_t SIGN = 0x80000000;
    uint32_t rd = field(word, 25, 5), rs2 = field(word, 0, 5), *out = pair(cpu, rd);
    uint64_t bits = get_bits(pair(cpu, rs2));
    double a = get(pair(cpu, field(word, 14, 5))), b = get(pair(cpu, rs2));
    /* The low bits of op3, and then opf. Those from 0x400 are UltraSPARC's moves. */
    switch (field(word, 19, 2) << 9 | field(word, 5, 9)) {
    case 0x01: cpu->f[rd] = cpu->f[rs2]; break;
    case 0x460: set_bits(out, 0); break;
    case 0x478:
    case 0x02: set_bits(out, bits); break;
    case 0x05: cpu->f[rd] = cpu->f[rs2] ^ SIGN; break;
    case 0x06: set(out, -b); break;
    case 0x09: cpu->f[rd] = cpu->f[rs2] & ~SIGN; break;
    case 0x0a: set_bits(out, bits << 1 >> 1); break;
    case 0x42: set(out, a + b); break;
    case 0x46: set(out, a - b); break;
    case 0x4a: set(out, a * b); break;
    case 0x4e: set(out, a / b); break;
    case 0x82: set_bits(out, (uint64_t)(int64_t)b); break;
    case 0x88: set(out, (double)(int64_t)bits); break;
    case 0xc8: set(out, (int32_t)cpu->f[rs2]); break;
    case 0xd2: cpu->f[rd] = (uint32_t)(int32_t)b; break;
    case 0x252:
    case 0x256: cpu->fcc[rd & 3] = a == b ? 0 : a < b ? 1 : a > b ? 2 : 3; break;
    default: unknown_instruction(cpu, word);
    }
}

void float_access(leon *cpu, uint32_t word, uint32_t address) {
    uint32_t rd = field(word, 25, 5), *both = pair(cpu, rd);
    switch (field(word, 19, 6)) {
    case 0x20: cpu->f[rd] = (uint32_t)load(cpu, address, 4); break;
    case 0x23: set_bits(both, load(cpu, address, 8)); break;
    case 0x24: store(cpu, address, 4, cpu->f[rd]); break;
    case 0x25: store(cpu, address, rd ? 8 : 4, 0); break; /* the status register */
    case 0x27: store(cpu, address, 8, get_bits(both)); break;
    default: unknown_instruction(cpu, word);
    }
}

bool float_condition(const leon *cpu, unsigned condition, unsigned fcc) {
    /* For each condition, which of equal, less, greater and unordered it takes. The other eight are their opposites. */
    static const uint8_t TAKES[8] = {0x0, 0xe, 0x6, 0xa, 0x2, 0xc, 0x4, 0x8};
    return (TAKES[condition & 7] >> cpu->fcc[fcc] & 1) != condition >> 3;
}
