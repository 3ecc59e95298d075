/* Finds the fastest method of each kernel that has several. */
#ifndef CLI_TUNE_METHODS_H
#define CLI_TUNE_METHODS_H

#include "cli.h"
#include "tuning_file.h"

/* Fills the table's methods, for the sizes up to `largest`. */
void find_methods(tuning_table *table, size_t largest, size_t passes);

/* The table's method of the kernel for jobs with different moduli, or else the kernel. */
modlane_kernel_info method_for(const tuning_table *table, modlane_kernel_info kernel, size_t bits);

#endif
