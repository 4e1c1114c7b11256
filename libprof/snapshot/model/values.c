#include "snapshot/model/values.h"

#include <math.h>

void prof_values_merge(ProfValues *into, const ProfValues *from)
{
    if (into->count == 0)
        *into = *from;
    else if (from->count > 0) {
        long double ours = into->count, theirs = from->count;
        long double apart = from->total / theirs - into->total / ours;
        into->squares += from->squares + apart * apart * ours * theirs / (ours + theirs);
        into->total += from->total;
        into->count += from->count;
        into->min = fmin(into->min, from->min);
        into->max = fmax(into->max, from->max);
        if (from->last_at > into->last_at) {
            into->last = from->last;
            into->last_at = from->last_at;
        }
    }
}

static double within_range(const ProfValues *values, long double value)
{
    return (double)fminl(fmaxl(value, values->min), values->max);
}

double prof_values_mean(const ProfValues *values)
{
    return within_range(values, values->total / values->count);
}

double prof_values_trimmed_mean(const ProfValues *values)
{
    if (values->count <= 2)
        return prof_values_mean(values);
    return within_range(values, (values->total - values->min - values->max) / (values->count - 2));
}

double prof_values_stddev(const ProfValues *values)
{
    long double bound = ((long double)values->max - values->min) / 2;
    return (double)fminl(sqrtl(values->squares / values->count), bound);
}
