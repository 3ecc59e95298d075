/* The run loop and the scalar instructions. */
#include "machine.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { RAX, RCX, RDX, RBX, RSP, RBP, RSI, RDI, R8, R9, R10, R11, R12, R13, R14, R15 };
static const uint64_t JUNK = 0xa5a5a5a5a5a5a5a5;

void (*emulator_trace)(const char *text);

void fault(const instruction *i, const char *why) {
    fprintf(stderr, "emulator: %s: %s\n", i->text, why);
    abort();
}

static uint64_t effective_address(const machine *m, const operand *o) {
    return m->general[o->number] + (o->scale ? m->general[o->index] * o->scale : 0) + o->value;
}

void *address_of(const machine *m, const operand *o) {
    return (void *)(uintptr_t)effective_address(m, o); // NOLINT(performance-no-int-to-ptr)
}

static uint64_t cut(uint64_t value, const operand *o) { return value & ~(uint64_t)0 >> (64 - 8 * o->size); }

uint64_t read_scalar(const machine *m, const operand *o) {
    uint64_t value = o->kind == GENERAL ? m->general[o->number] : o->kind == MASK ? m->masks[o->number] : o->value;
    if (o->kind == MEMORY) memcpy(&value, address_of(m, o), o->size);
    return cut(value, o);
}

void write_scalar(machine *m, const operand *o, uint64_t value) {
    if (o->kind == MEMORY) {
        memcpy(address_of(m, o), &value, o->size);
    } else {
        (o->kind == MASK ? m->masks : m->general)[o->number] = cut(value, o);
    }
}

static uint64_t first(const machine *m, const instruction *i) { return read_scalar(m, &i->operands[0]); }
static uint64_t second(const machine *m, const instruction *i) { return read_scalar(m, &i->operands[1]); }

static uint64_t set_flags(machine *m, const instruction *i, uint64_t result, uint64_t carry) {
    result = cut(result, &i->operands[0]);
    m->zero = (~result & (result - 1)) >> 63;
    m->carry = carry;
    return result;
}

static void finish(machine *m, const instruction *i, uint64_t result, uint64_t carry) {
    write_scalar(m, &i->operands[0], set_flags(m, i, result, carry));
}

static uint64_t borrow(uint64_t a, uint64_t b) { return ((~a & b) | (~(a ^ b) & (a - b))) >> 63; }

/* Additions and shifts get the flags right only for 64 bits, and only as far as the kernels' jumps read them. */
void op_mov(machine *m, const instruction *i) { write_scalar(m, &i->operands[0], second(m, i)); }
void op_lea(machine *m, const instruction *i) {
    write_scalar(m, &i->operands[0], effective_address(m, &i->operands[1]));
}
void op_add(machine *m, const instruction *i) {
    finish(m, i, first(m, i) + second(m, i), borrow(~first(m, i), second(m, i)));
}
void op_sub(machine *m, const instruction *i) {
    finish(m, i, first(m, i) - second(m, i), borrow(first(m, i), second(m, i)));
}
void op_cmp(machine *m, const instruction *i) {
    set_flags(m, i, first(m, i) - second(m, i), borrow(first(m, i), second(m, i)));
}
void op_inc(machine *m, const instruction *i) { finish(m, i, first(m, i) + 1, m->carry); }
void op_dec(machine *m, const instruction *i) { finish(m, i, first(m, i) - 1, m->carry); }
void op_test(machine *m, const instruction *i) { set_flags(m, i, first(m, i) & second(m, i), 0); }
void op_and(machine *m, const instruction *i) { finish(m, i, first(m, i) & second(m, i), 0); }
void op_or(machine *m, const instruction *i) { finish(m, i, first(m, i) | second(m, i), 0); }
void op_not(machine *m, const instruction *i) { write_scalar(m, &i->operands[0], ~first(m, i)); }
void op_shl(machine *m, const instruction *i) { finish(m, i, first(m, i) << second(m, i), 0); }
void op_shr(machine *m, const instruction *i) { finish(m, i, first(m, i) >> second(m, i), 0); }
void op_imul(machine *m, const instruction *i) { finish(m, i, second(m, i) * i->operands[2].value, 0); }

void op_xor(machine *m, const instruction *i) {
    /* A register with itself is zero even if it held a secret. */
    bool same = i->operands[1].kind == GENERAL && i->operands[0].number == i->operands[1].number;
    finish(m, i, same ? 0 : first(m, i) ^ second(m, i), 0);
}

static const operand TOP_OF_STACK = {.kind = MEMORY, .size = 8, .number = RSP};

static void push(machine *m, uint64_t value) {
    m->general[RSP] -= 8;
    write_scalar(m, &TOP_OF_STACK, value);
}

static uint64_t pop(machine *m) {
    uint64_t value = read_scalar(m, &TOP_OF_STACK);
    m->general[RSP] += 8;
    return value;
}

/* The fence makes this a real branch, which is what valgrind reports. */
static void jump_if(machine *m, const instruction *i, uint64_t taken) {
    if (!taken) return;
    __asm__ volatile("");
    m->next = i->operands[0].value;
}

void op_push(machine *m, const instruction *i) { push(m, first(m, i)); }
void op_pop(machine *m, const instruction *i) { write_scalar(m, &i->operands[0], pop(m)); }
void op_jmp(machine *m, const instruction *i) { jump_if(m, i, 1); }
void op_je(machine *m, const instruction *i) { jump_if(m, i, m->zero); }
void op_jne(machine *m, const instruction *i) { jump_if(m, i, m->zero ^ 1); }
void op_jb(machine *m, const instruction *i) { jump_if(m, i, m->carry); }
void op_jbe(machine *m, const instruction *i) { jump_if(m, i, m->carry | m->zero); }
void op_ja(machine *m, const instruction *i) { jump_if(m, i, (m->carry | m->zero) ^ 1); }
void op_nop(machine *m, const instruction *i) { (void)m, (void)i; }

void op_call(machine *m, const instruction *i) {
    push(m, m->next);
    op_jmp(m, i);
}

void op_ret(machine *m, const instruction *i) {
    (void)i;
    m->next = pop(m);
}

void emulate(size_t entry, const uint64_t arguments[5]) {
    static const unsigned ARGUMENTS[] = {RDI, RSI, RDX, RCX, R8}, CALLEE_SAVED[] = {RBX, RBP, R12, R13, R14, R15};
    uint64_t stack[16];
    machine m;
    memset(&m, (int)(JUNK & 0xff), sizeof m);
    for (size_t r = 0; r < 16; r++) m.general[r] = JUNK + r;
    for (size_t a = 0; a < 5; a++) m.general[ARGUMENTS[a]] = arguments[a];
    m.general[RSP] = (uintptr_t)(stack + 16);
    push(&m, SIZE_MAX);
    for (m.next = entry; m.next != SIZE_MAX;) {
        const instruction *i = &PROGRAM[m.next++];
        if (emulator_trace) emulator_trace(i->text);
        i->run(&m, i);
    }
    for (size_t r = 0; r < 6; r++) {
        if (m.general[CALLEE_SAVED[r]] != JUNK + CALLEE_SAVED[r])
            fault(&PROGRAM[entry], "lost a callee-saved register");
    }
}
