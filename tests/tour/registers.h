/* Copies every register that a callee may change, straight after a call. The clobbers keep the address out of them. */
#ifndef TESTS_REGISTERS_H
#define TESTS_REGISTERS_H

#include "base/cpu.h"

typedef struct {
    _Alignas(64) uint8_t vector[4096];
    uintptr_t general[32];
} registers;

#define STORE_EACH(list, store, size) ".set n, 0\n.irp r," list "\n" store "\n.set n, n + " #size "\n.endr"

static inline __attribute__((always_inline)) void copy_registers(registers *copy, mlane_features cpu) {
#if defined(__x86_64__)
    __asm__ volatile(STORE_EACH("rcx,rdx,rsi,rdi,r8,r9,r10,r11", "mov %%\\r, n(%0)", 8)
                     :
                     : "b"(copy->general)
                     : "memory");
#elif defined(__i386__)
    __asm__ volatile(STORE_EACH("ecx,edx", "mov %%\\r, n(%0)", 4) : : "S"(copy->general) : "memory");
#elif defined(__aarch64__)
    register uintptr_t *general __asm__("x19") = copy->general;
    __asm__ volatile(STORE_EACH("1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18", "str x\\r, [%0, n]", 8)
                     :
                     : "r"(general)
                     : "memory");
    __asm__ volatile(STORE_EACH("0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31",
                                "str q\\r, [%0, n]", 16)
                     :
                     : "r"(copy->vector)
                     : "memory");
#elif defined(__arm__)
    register uintptr_t *general __asm__("r4") = copy->general;
    __asm__ volatile("stm %0, {r1, r2, r3, r12}" : : "r"(general) : "memory");
    __asm__ volatile("vstm %0, {d0-d15}" : : "r"(copy->vector) : "memory");
    if (cpu & MLANE_CPU_NEON) __asm__ volatile(".fpu neon\nvstm %0, {d16-d31}" : : "r"(copy->vector + 128) : "memory");
#endif
#if defined(__x86_64__) || defined(__i386__)
    enum { SSE_TO_AVX512 = 0xe6, HEADER = 512 };
    if (cpu & MLANE_CPU_AVX2) {
        __asm__ volatile("xsave %0" : "+m"(copy->vector) : "a"(SSE_TO_AVX512), "d"(0));
        copy->vector[HEADER] = 0; /* which parts the CPU knows to be zero */
    } else {
        __asm__ volatile("fxsave %0" : "+m"(copy->vector));
    }
#endif
    (void)copy, (void)cpu;
}

#endif
