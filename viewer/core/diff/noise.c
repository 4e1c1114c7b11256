#include "core/diff/noise.h"

#include <math.h>

int prof_compare_doubles(gconstpointer a, gconstpointer b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

ProfRunStats prof_run_stats_of(const double *figures, guint count, guint kept)
{
    ProfRunStats stats = {.runs = kept};
    double running_mean = 0;
    for (guint i = 0; i < count; i++) {
        double figure = figures[MIN(i, kept - 1)], distance = figure - running_mean;
        running_mean += distance / (i + 1);
        stats.squares += distance * (figure - running_mean);
        stats.mean = i < kept ? running_mean : stats.mean;
    }
    return stats;
}

ProfNoise prof_noise_for(guint series_count)
{
    return (ProfNoise){.chance = PROF_FALSE_ALARMS / MAX(series_count, 1)};
}

/* The chance that Student's t lies within ±√freedom·tan(angle): Abramowitz and Stegun, 26.7.3–4. */
static double chance_within(double angle, guint freedom)
{
    double sum = 0, term = freedom % 2 ? cos(angle) : 1;
    for (guint power = freedom % 2; power + 2 <= freedom; power += 2) {
        sum += term;
        term *= cos(angle) * cos(angle) * (power + 1) / (power + 2);
    }
    return freedom % 2 ? (angle + sin(angle) * sum) / G_PI_2 : sin(angle) * sum;
}

/* The one-sided quantile of Student's t for `noise->chance`, found by bisection. */
static double quantile(ProfNoise *noise, double degrees)
{
    guint freedom = (guint)MIN(degrees, PROF_MAX_FREEDOM);
    double *cached = &noise->quantiles[freedom - 1], angle = 0;
    if (*cached == 0) {
        for (int halvings = 1; halvings < 50; halvings++) {
            double wider = angle + ldexp(G_PI_2, -halvings);
            angle = chance_within(wider, freedom) < 1 - 2 * noise->chance ? wider : angle;
        }
        *cached = sqrt(freedom) * tan(angle);
    }
    return *cached;
}

static double relative_squares(const ProfRunStats *stats)
{
    return stats->mean != 0 ? stats->squares / (stats->mean * stats->mean) : 0;
}

double prof_noise_between(ProfNoise *noise, const ProfRunStats *base, const ProfRunStats *new)
{
    double freedom = base->runs + new->runs - 2, error;
    if (freedom > 0) {
        error = sqrt((relative_squares(base) + relative_squares(new)) / freedom *
                     (1.0 / base->runs + 1.0 / new->runs));
    } else {
        error = hypot(base->error_within, new->error_within);
        freedom = MAX(MIN(base->calls, new->calls) - 1, 1);
    }
    return expm1(quantile(noise, freedom) * error);
}

double prof_noise_towards(double noise, double change)
{
    return change < 0 ? 1 - 1 / (1 + noise) : noise;
}
