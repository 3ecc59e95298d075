/* What the two workloads share. */
#ifndef MEASURE_H
#define MEASURE_H

/* Runs `work` once to warm up, and then between two calls of `mark` until `seconds` have passed. Prints the fewest
 * nanoseconds that a run took. */
void measure(void (*work)(void), double seconds);

#endif
