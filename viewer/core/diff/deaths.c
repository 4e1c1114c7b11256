#include "core/diff/deaths.h"

#include "core/diff/noise.h"

#include <math.h>

void prof_deaths_add_run(ProfDeaths *deaths, const ProfSnapshot *snapshot)
{
    guint died = 0, living = 0;
    for (const ProfRun *run = snapshot->runs; run; run = run->next) {
        died += run->state == PROF_RUN_DIED;
        living += run->state != PROF_RUN_DIED;
        deaths->running += run->state == PROF_RUN_RUNNING;
    }
    deaths->died += died;
    deaths->runs_with_deaths += died > 0;
    deaths->most_died = MAX(deaths->most_died, died);
    deaths->fewest_living = deaths->runs++ ? MIN(deaths->fewest_living, living) : living;
}

static double log_choose(guint all, guint some)
{
    double sum = 0;
    for (guint i = 1; i <= some; i++)
        sum += log((double)(all - some + i) / i);
    return sum;
}

/* The chance that the new side gets this many of the runs with deaths, or more, if both sides are
 * equally prone to them: Fisher's exact test. */
static double chance_of_so_many(const ProfDeaths *base, const ProfDeaths *new)
{
    guint all = base->runs_with_deaths + new->runs_with_deaths;
    double chance = 0, ways = log_choose(base->runs + new->runs, all);
    for (guint in_new = new->runs_with_deaths; in_new <= MIN(all, new->runs); in_new++)
        chance += exp(log_choose(new->runs, in_new) + log_choose(base->runs, all - in_new) - ways);
    return chance;
}

gboolean prof_deaths_rose(const ProfDeaths *base, const ProfDeaths *new)
{
    if (base->died == 0)
        return new->died > 0;
    /* A program may kill its workers as a matter of course, and then more workers are no fault. */
    gboolean lost_a_survivor =
        new->most_died > base->most_died &&new->fewest_living < base->fewest_living;
    return lost_a_survivor || chance_of_so_many(base, new) < PROF_FALSE_ALARMS;
}
