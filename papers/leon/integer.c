/* The integer unit, and its cycles. docs/sparc.md says where each cost comes from. */
#include <endian.h>
#include <string.h>

#include "leon.h"

enum {
    JUMP_CYCLES = 2,
    DIVIDE_CYCLES = 35,
    TRAP_CYCLES = 4,
    ATOMIC_CYCLES = 3,
    STORE_CYCLES = 2,
    ACCUMULATOR_BITS = 72
};

/* What an instruction of the two three-operand formats reads. */
typedef struct {
    uint32_t word, op3, rd;
    uint64_t a, b;
} operands;

void unknown_instruction(const leon *cpu, uint32_t word) { stop("unknown instruction %08x at %#x", word, cpu->pc); }

static int64_t signed_field(uint32_t word, unsigned bits) { return (int32_t)(word << (32 - bits)) >> (32 - bits); }

/* Every instruction has one cycle already. */
static void takes(leon *cpu, unsigned cycles) { cpu->cycles += cycles - 1; }

static void wait_for_multiplier(leon *cpu) {
    if (cpu->cycles < cpu->multiplier_free_at) cpu->cycles = cpu->multiplier_free_at;
}

static bool holds(unsigned condition, unsigned flags) {
    /* The values of the four flags for which each is set, as bits. The other eight conditions are opposites. */
    enum { C = 0xaaaa, V = 0xcccc, Z = 0xf0f0, N = 0xff00 };
    static const uint16_t TAKES[8] = {0, Z, Z | (N ^ V), N ^ V, C | Z, C, N, V};
    return (TAKES[condition & 7] >> flags & 1) != condition >> 3;
}

static bool register_holds(unsigned condition, uint64_t value) {
    const bool cases[4] = {false, !value, (int64_t)value <= 0, (int64_t)value < 0};
    return cases[condition & 3] != condition >> 2;
}

static void set_flags(leon *cpu, uint64_t result, uint64_t overflows, uint64_t carries) {
    cpu->icc = (unsigned)((result >> 31 & 1) << 3 | (overflows >> 31 & 1) << 1 | (carries >> 31 & 1)) |
               ((uint32_t)result ? 0 : ZERO);
    cpu->xcc = (unsigned)(result >> 63 << 3 | overflows >> 63 << 1 | carries >> 63) | (result ? 0 : ZERO);
}

static uint64_t multiply(leon *cpu, operands o) {
    wait_for_multiplier(cpu);
    takes(cpu, cpu->multiplier_latency);
    uint64_t product =
        o.op3 & 1 ? (uint64_t)((int64_t)(int32_t)o.a * (int32_t)o.b) : (uint64_t)(uint32_t)o.a * (uint32_t)o.b;
    cpu->y = (uint32_t)(product >> 32);
    return product;
}

static uint64_t divide(leon *cpu, operands o) {
    takes(cpu, DIVIDE_CYCLES);
    if (!(uint32_t)o.b) stop("division by zero at %#x", cpu->pc);
    uint64_t dividend = (uint64_t)cpu->y << 32 | (uint32_t)o.a;
    if (o.op3 & 1) return (uint64_t)((int64_t)dividend / (int32_t)o.b);
    return dividend / (uint32_t)o.b > UINT32_MAX ? UINT32_MAX : dividend / (uint32_t)o.b;
}

/* The first 32 values of op3: sixteen operations, without and with the flags. */
static uint64_t arithmetic(leon *cpu, operands o) {
    uint64_t a = o.a, b = o.b, carry = o.op3 & 8 ? cpu->icc & CARRY : 0, r = 0, overflows = 0, carries = 0;
    switch (o.op3 & 15) {
    case 0x0:
    case 0x8:
        r = a + b + carry;
        overflows = (a ^ r) & (b ^ r);
        carries = (a & b) | ((a | b) & ~r);
        break;
    case 0x4:
    case 0xc:
        r = a - b - carry;
        overflows = (a ^ b) & (a ^ r);
        carries = (~a & b) | ((~a | b) & r);
        break;
    case 0x1: r = a & b; break;
    case 0x2: r = a | b; break;
    case 0x3: r = a ^ b; break;
    case 0x5: r = a & ~b; break;
    case 0x6: r = a | ~b; break;
    case 0x7: r = a ^ ~b; break;
    case 0x9: r = a * b; break;
    case 0xa:
    case 0xb: r = multiply(cpu, o); break;
    case 0xe:
    case 0xf: r = divide(cpu, o); break;
    default: unknown_instruction(cpu, o.word);
    }
    if (o.op3 & 16) set_flags(cpu, r, overflows, carries);
    return r;
}

static uint64_t shift(operands o) {
    bool is_wide = field(o.word, 12, 1);
    uint64_t count = o.b & (is_wide ? 63 : 31);
    if (o.op3 == 0x25) return o.a << count;
    if (o.op3 == 0x26) return (is_wide ? o.a : (uint32_t)o.a) >> count;
    return (uint64_t)((is_wide ? (int64_t)o.a : (int32_t)o.a) >> count);
}

static uint32_t *state_register(leon *cpu, uint32_t word, uint32_t number) {
    if (number == 3) return &cpu->asi;
    wait_for_multiplier(cpu);
    if (number == 18) return &cpu->asr18;
    if (number == 20) return &cpu->asr20;
    return number ? (unknown_instruction(cpu, word), NULL) : &cpu->y;
}

static uint64_t read_state(leon *cpu, uint32_t word) {
    enum { PC = 5, BARRIER = 15 };
    uint32_t number = field(word, 14, 5);
    return number == PC ? cpu->pc : number == BARRIER ? 0 : *state_register(cpu, word, number);
}

/* umac and umac2 leave the pipeline free while they run; whatever next needs the accumulator waits. */
static uint64_t extension(leon *cpu, operands o) {
    enum { UMAC = 1, UMAC2, SHACR };
    uint32_t function = field(o.word, 5, 9), low = cpu->asr18;
    if (function < UMAC || function > SHACR) unknown_instruction(cpu, o.word);
    wait_for_multiplier(cpu);
    __extension__ unsigned __int128 sum = (uint64_t)cpu->y << 32 | low, product = (uint32_t)o.a;
    sum += (__typeof__(sum))cpu->asr20 << 64;
    if (function == SHACR) {
        sum >>= 32;
    } else {
        sum += product * (uint32_t)o.b * function;
        cpu->multiplier_free_at = cpu->cycles + cpu->multiplier_latency;
    }
    cpu->asr18 = (uint32_t)sum;
    cpu->y = (uint32_t)(sum >> 32);
    cpu->asr20 = field((uint32_t)(sum >> 64), 0, ACCUMULATOR_BITS - 64);
    return low;
}

/* There are always more windows, so no trap ever spills one. */
static void save(leon *cpu) {
    if (cpu->depth == MOST_WINDOWS) stop("calls nest too deep at %#x", cpu->pc);
    memcpy(cpu->windows[cpu->depth++], cpu->r + LOCALS, sizeof *cpu->windows);
    memcpy(cpu->r + INS, cpu->r + O0, 8 * sizeof *cpu->r);
}

static void restore(leon *cpu) {
    if (!cpu->depth) stop("there is no window to restore at %#x", cpu->pc);
    memcpy(cpu->r + O0, cpu->r + INS, 8 * sizeof *cpu->r);
    memcpy(cpu->r + LOCALS, cpu->windows[--cpu->depth], sizeof *cpu->windows);
}

static void move_if(leon *cpu, operands o, bool condition, unsigned immediate_bits) {
    if (condition) cpu->r[o.rd] = field(o.word, 13, 1) ? (uint64_t)signed_field(o.word, immediate_bits) : o.b;
}

static bool move_condition(const leon *cpu, uint32_t word) {
    uint32_t condition = field(word, 14, 4), which = field(word, 11, 2);
    return field(word, 18, 1) ? holds(condition, which ? cpu->xcc : cpu->icc) : float_condition(cpu, condition, which);
}

/* Returns where control goes after the next instruction. */
static uint32_t compute(leon *cpu, operands o) {
    enum { FLUSH_WINDOWS = 3, SYSTEM_CALL = 0x10 };
    uint64_t *out = &cpu->r[o.rd];
    switch (o.op3) {
    case 0x25:
    case 0x26:
    case 0x27: *out = shift(o); break;
    case 0x28: *out = read_state(cpu, o.word); break;
    case 0x30: *state_register(cpu, o.word, o.rd) = (uint32_t)(o.a ^ o.b); break;
    case 0x2c: move_if(cpu, o, move_condition(cpu, o.word), 11); break;
    case 0x2f: move_if(cpu, o, register_holds(field(o.word, 10, 3), o.a), 10); break;
    case 0x34:
    case 0x35:
    case 0x36: float_operation(cpu, o.word); break;
    case 0x38: /* jmpl */
    case 0x39: /* V9's return */
        if (o.op3 == 0x38) *out = cpu->pc;
        if (o.op3 == 0x39) restore(cpu);
        takes(cpu, JUMP_CYCLES);
        return (uint32_t)(o.a + o.b);
    case 0x3a:
        if (!holds(field(o.word, 25, 4), cpu->icc) || o.a + o.b == FLUSH_WINDOWS) break;
        if (((o.a + o.b) & 0x7f) != SYSTEM_CALL) unknown_instruction(cpu, o.word);
        takes(cpu, TRAP_CYCLES);
        system_call(cpu);
        break;
    case 0x3b: break; /* flush */
    case 0x3c:
    case 0x3d:
        (o.op3 == 0x3c ? save : restore)(cpu);
        *out = o.a + o.b;
        break;
    case 0x3f: *out = extension(cpu, o); break;
    default:
        if (o.op3 >= 0x20) unknown_instruction(cpu, o.word);
        *out = arithmetic(cpu, o);
    }
    return cpu->npc + 4;
}

static void exchange(leon *cpu, uint64_t *out, uint32_t address, unsigned size, uint64_t value) {
    takes(cpu, ATOMIC_CYCLES);
    *out = load(cpu, address, size);
    store(cpu, address, size, value);
}

static void access_memory(leon *cpu, operands o) {
    enum { ALTERNATE_SPACE = 0x10, CAS = 0x3c, PREFETCH = 0x2d };
    static const uint8_t SIZES[16] = {4, 1, 2, 8, 4, 1, 2, 8, 4, 1, 2, 8, 0, 1, 8, 4};
    uint64_t *out = &cpu->r[o.rd];
    if (o.op3 == CAS) {
        uint64_t held = load(cpu, (uint32_t)o.a, 4);
        exchange(cpu, out, (uint32_t)o.a, 4, held == (uint32_t)cpu->r[field(o.word, 0, 5)] ? *out : held);
        return;
    }
    uint32_t address = (uint32_t)(o.a + o.b), size = SIZES[o.op3 & 15];
    switch (o.op3 < 0x20 ? o.op3 & ~(uint32_t)ALTERNATE_SPACE : o.op3) {
    case 0x0:
    case 0x1:
    case 0x2:
    case 0xb: *out = load(cpu, address, size), cpu->just_loaded = o.rd; break;
    case 0x8:
    case 0x9:
    case 0xa:
        *out = (uint64_t)signed_field((uint32_t)load(cpu, address, size), 8 * size);
        cpu->just_loaded = o.rd;
        break;
    case 0x3:
        out = &cpu->r[o.rd & 30];
        out[1] = load(cpu, address, size);
        out[0] = out[1] >> 32, out[1] &= UINT32_MAX;
        takes(cpu, 2);
        cpu->just_loaded = o.rd | 1;
        break;
    case 0x4:
    case 0x5:
    case 0x6:
    case 0xe: store(cpu, address, size, *out), takes(cpu, STORE_CYCLES); break;
    case 0x7: store(cpu, address, size, *out << 32 | (uint32_t)cpu->r[o.rd | 1]), takes(cpu, STORE_CYCLES + 1); break;
    case 0xd:
    case 0xf: exchange(cpu, out, address, size, size == 1 ? UINT8_MAX : *out); break;
    case PREFETCH: break;
    default: float_access(cpu, o.word, address);
    }
}

static void branch(leon *cpu, uint32_t word, bool is_taken, int64_t words) {
    uint32_t target = is_taken ? cpu->pc + 4 * (uint32_t)words : cpu->npc + 4;
    bool is_always = field(word, 25, 4) == 8 && field(word, 22, 3) != 3;
    if (field(word, 29, 1) && (!is_taken || is_always)) { /* the annulled instruction takes its cycle */
        cpu->cycles++;
        cpu->npc = target;
        target += 4;
    }
    cpu->pc = cpu->npc;
    cpu->npc = target;
}

static void branch_or_set(leon *cpu, uint32_t word) {
    uint32_t condition = field(word, 25, 4), which = field(word, 20, 2);
    switch (field(word, 22, 3)) {
    case 1: branch(cpu, word, holds(condition, which ? cpu->xcc : cpu->icc), signed_field(word, 19)); break;
    case 2: branch(cpu, word, holds(condition, cpu->icc), signed_field(word, 22)); break;
    case 3:
        branch(cpu, word, register_holds(condition & 7, cpu->r[field(word, 14, 5)]),
               signed_field(which << 14 | field(word, 0, 14), 16));
        break;
    case 4:
        cpu->r[field(word, 25, 5)] = word << 10;
        cpu->pc = cpu->npc, cpu->npc += 4;
        break;
    case 5: branch(cpu, word, float_condition(cpu, condition, which), signed_field(word, 19)); break;
    case 6: branch(cpu, word, float_condition(cpu, condition, 0), signed_field(word, 22)); break;
    default:
        if (!word || word > BUILT_INS) unknown_instruction(cpu, word);
        run_built_in(cpu, word - 1);
        cpu->pc = (uint32_t)cpu->r[O7] + 8, cpu->npc = cpu->pc + 4;
    }
}

static void step(leon *cpu) {
    enum { BRANCH, CALL, ARITHMETIC, MEMORY };
    uint32_t word = be32toh(*(const uint32_t *)(cpu->memory + cpu->pc)), format = word >> 30, after = cpu->npc + 4;
    unsigned loaded = cpu->just_loaded;
    trace(cpu, cpu->pc);
    cpu->instructions++;
    cpu->cycles++;
    cpu->r[0] = cpu->just_loaded = 0;
    if (format == BRANCH) {
        branch_or_set(cpu, word);
        return;
    }
    if (format == CALL) {
        cpu->r[O7] = cpu->pc;
        after = cpu->pc + (word << 2);
    } else {
        uint32_t rs1 = field(word, 14, 5), rs2 = field(word, 13, 1) ? 0 : field(word, 0, 5);
        uint64_t b = field(word, 13, 1) ? (uint64_t)signed_field(word, 13) : cpu->r[rs2];
        operands o = {word, field(word, 19, 6), field(word, 25, 5), cpu->r[rs1], b};
        bool is_store = format == MEMORY && (o.op3 & 0x2c) == 0x04;
        if (loaded && (loaded == rs1 || loaded == rs2 || (is_store && loaded == o.rd))) cpu->cycles++;
        if (format == MEMORY) access_memory(cpu, o);
        if (format == ARITHMETIC) after = compute(cpu, o);
    }
    cpu->pc = cpu->npc;
    cpu->npc = after;
}

void run(leon *cpu) {
    for (;;) step(cpu);
}
