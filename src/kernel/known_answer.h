#ifndef MLANE_KNOWN_ANSWER_H
#define MLANE_KNOWN_ANSWER_H

#include "kernel/kernel.h"

/* Runs each operation that the kernel plans for this size, which it must serve, on a case whose answer is known. It
 * works in static memory, so only one thread may call it at a time. */
bool mlane_gives_known_answer(const mlane_kernel *kernel, size_t bits, mlane_features cpu);

#endif
