#include "history.h"

static void insert(history *h, double value) {
    size_t place = h->count++;
    for (; place && h->sorted[place - 1] > value; place--) h->sorted[place] = h->sorted[place - 1];
    h->sorted[place] = value;
}

void add_pass(history *histories, const double *times, size_t count) {
    double shortest = 0;
    for (size_t i = 0; i < count; i++) {
        if (times[i] > 0 && (shortest <= 0 || times[i] < shortest)) shortest = times[i];
    }
    for (size_t i = 0; i < count; i++) {
        if (times[i] > 0) insert(&histories[i], times[i] / shortest);
    }
}
