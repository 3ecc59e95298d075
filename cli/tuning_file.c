#include "tuning_file.h"

#include <modlane.h>

void write_tuning(FILE *out, const tuning_table *table) {
    const tuning_row *rows = table->rows;
    fprintf(out, "modlane-tuning 2\ncpu %s\n", modlane_cpu_name());
    fputs("# From and to bits; the product kernel; the Montgomery kernel when 1 to 8 similar jobs wait.\n", out);
    for (size_t row = 0; row < table->row_count; row++) {
        fprintf(out, "%5zu %5zu ", row ? rows[row - 1].max_bits + 1 : 1, rows[row].max_bits);
        for (size_t i = 0; i <= MOST_WAITING; i++) fprintf(out, " %s", rows[row].kernels[i]);
        fputc('\n', out);
    }
    for (const method_row *row = table->methods; row < table->methods + table->method_count; row++) {
        fprintf(out, "method %5zu %5zu  %s\n", row->min_bits, row->max_bits, row->name);
    }
    fputs("end\n", out);
}
