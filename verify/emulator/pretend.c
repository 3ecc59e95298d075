/* Linked with --wrap: the library sees a CPU with both kinds of IFMA, and one that needs the MXCSR mitigation. */
#include "base/cpu.h"

// NOLINTBEGIN(bugprone-reserved-identifier)
mlane_features __real_mlane_cpu_detect(void);

mlane_features __wrap_mlane_cpu_detect(void) {
    mlane_features features =
        __real_mlane_cpu_detect() | MLANE_CPU_AVX512 | MLANE_CPU_IFMA | MLANE_CPU_AVX_IFMA | MLANE_CPU_MXCSR_TIMING;
#ifdef UNDER_VALGRIND /* which runs ADX code but does not report the feature */
    if (features & MLANE_CPU_BMI2) features |= MLANE_CPU_ADX;
#endif
    return features;
}
// NOLINTEND(bugprone-reserved-identifier)
