#include "core/diff/verdict.h"

#include <math.h>

static double notable_change(double limit)
{
    return fmin(limit, PROF_NOTABLE_CHANGE);
}

/* Measured against all of the series' time, since a thread that is cut off at exit leaves a little
 * open time in some runs and none in others. */
static gboolean has_more_open_time(const ProfChange *change, double limit)
{
    double before = prof_change_figure(change, PROF_SIDE_BASE, PROF_FIGURE_OPEN),
           whole = before + prof_change_figure(change, PROF_SIDE_BASE, PROF_FIGURE_TOTAL);
    return prof_change_figure(change, PROF_SIDE_NEW, PROF_FIGURE_OPEN) - before >
               notable_change(limit) * fabs(whole) &&
           (before == 0 ||
            !(prof_change_in(change, PROF_FIGURE_OPEN) <= change->noises[PROF_FIGURE_OPEN]));
}

static ProfVerdict judge_figure(const ProfChange *change, ProfDiffFigure figure, double limit)
{
    double rise = prof_change_in(change, figure), noise = prof_change_noise(change, figure);
    if (figure == PROF_FIGURE_OPEN && rise > 0 && !has_more_open_time(change, limit))
        return PROF_VERDICT_SAME;
    if (rise > noise)
        return rise > limit ? PROF_VERDICT_REGRESSED : PROF_VERDICT_ROSE;
    if (-rise > noise)
        return PROF_VERDICT_FELL;
    return rise > (isnan(limit) ? 0 : limit) || (isnan(noise) && -rise > notable_change(limit))
               ? PROF_VERDICT_INCONCLUSIVE
               : PROF_VERDICT_SAME;
}

static void decide(ProfChange *change, ProfVerdict verdict, ProfDiffFigure figure)
{
    change->verdict = verdict;
    change->figure = figure;
}

/* Work that was batched has a higher mean, and is faster all the same. Time in open calls counts
 * against the gain, or a call that hangs would pass for one that was saved. */
static gboolean has_fewer_calls_in_less_time(const ProfChange *change, double limit)
{
    double needed = isnan(limit) ? 0 : limit,
           base_total = prof_change_figure(change, PROF_SIDE_BASE, PROF_FIGURE_TOTAL);
    return change->kind != PROF_KIND_COUNTER && prof_change_in(change, PROF_FIGURE_CALLS) < 0 &&
           change->verdicts[PROF_FIGURE_TOTAL] == PROF_VERDICT_FELL &&
           -prof_change_in(change, PROF_FIGURE_TOTAL) > needed &&
           -prof_change_in_a_run(change) > needed * base_total;
}

/* 1 or -1 if the number of calls rose or fell notably, else 0. */
static int direction_of_calls(const ProfChange *change, double limit)
{
    double rise = prof_change_in(change, PROF_FIGURE_CALLS);
    gboolean is_notable = fabs(rise) > notable_change(limit) &&
                          fabs(rise) > prof_change_noise(change, PROF_FIGURE_CALLS);
    return !is_notable ? 0 : rise > 0 ? 1 : -1;
}

/* What the chosen figures do not show. None of this changes whether the gate fails. */
static void point_out_the_rest(ProfChange *change, gboolean is_default, double limit)
{
    int calls = prof_kind_is_sampled(change->kind) ? 0 : direction_of_calls(change, limit);
    /* Work that was split up has a lower mean, and need not be faster. */
    gboolean is_faster = change->verdict == PROF_VERDICT_FELL &&
                         (!is_default || change->verdicts[PROF_FIGURE_TOTAL] == PROF_VERDICT_FELL);
    gboolean is_slight =
        change->verdict == PROF_VERDICT_SAME ||
        (is_default && fabs(prof_change_in(change, change->figure)) < PROF_NOTABLE_CHANGE);
    if (change->verdict == PROF_VERDICT_REGRESSED ||
        (change->verdict == PROF_VERDICT_ROSE && !is_slight))
        return;
    if (has_more_open_time(change, limit))
        decide(change, PROF_VERDICT_OPEN, PROF_FIGURE_OPEN);
    else if (calls > 0 && !is_faster)
        decide(change, PROF_VERDICT_MORE_CALLS, PROF_FIGURE_CALLS);
    else if (calls < 0 && is_slight)
        decide(change, PROF_VERDICT_FEWER_CALLS, PROF_FIGURE_CALLS);
    else if (change->has_moved && change->verdict == PROF_VERDICT_SAME)
        change->verdict = PROF_VERDICT_MOVED;
}

void prof_change_judge(ProfChange *change, guint figures, double limit, ProfNoise *noise)
{
    const ProfRunStats *base = change->sides[PROF_SIDE_BASE].stats,
                       *new = change->sides[PROF_SIDE_NEW].stats;
    guint chosen = figures ? figures : PROF_FIGURE_BIT(MEAN);
    decide(change, PROF_VERDICT_SAME, (ProfDiffFigure)g_bit_nth_lsf(chosen, -1));
    for (ProfDiffFigure each = 0; each < PROF_FIGURES; each++) {
        gboolean is_comparable = (change->comparable >> each & 1) != 0;
        change->noises[each] =
            is_comparable ? prof_noise_between(noise, &base[each], &new[each]) : NAN;
        change->verdicts[each] =
            is_comparable ? judge_figure(change, each, limit) : PROF_VERDICT_SAME;
        if (chosen >> each & 1 && change->verdicts[each] < change->verdict)
            decide(change, change->verdicts[each], each);
    }
    if (!prof_change_is_on_both_sides(change)) {
        change->verdict =
            prof_change_has_side(change, PROF_SIDE_NEW) ? PROF_VERDICT_NEW : PROF_VERDICT_GONE;
        return;
    }
    if (!figures && change->verdict <= PROF_VERDICT_INCONCLUSIVE &&
        has_fewer_calls_in_less_time(change, limit))
        decide(change, PROF_VERDICT_FELL, PROF_FIGURE_TOTAL);
    point_out_the_rest(change, !figures, limit);
}
