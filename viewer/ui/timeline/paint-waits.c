/* Paints the band of a lane that shows when its thread did not run, and describes a point in it. */
#include "core/base/display-format.h"
#include "core/layout/waits-layout.h"
#include "core/view/sample-text.h"
#include "core/view/wait-text.h"
#include "ui/timeline/timeline-private.h"

#include <glib/gi18n.h>
#include <math.h>

#define GAP_BELOW 3

/* A line that is missing wherever a wait could be. */
static void paint_known(ProfTimeline *self, const ProfPainter *painter, const GArray *known,
                        float y)
{
    ProfTimeScale scale = prof_timeline_scale(self);
    GdkRGBA color = prof_color_of_text(GTK_WIDGET(self), 0.45F);
    for (guint i = 0; i < known->len; i++) {
        ProfInterval each = g_array_index(known, ProfInterval, i);
        float left = roundf(prof_timeline_x(&scale, each.from));
        prof_paint_fill(painter, &color, left, y, roundf(prof_timeline_x(&scale, each.to)) - left,
                        1);
    }
}

/* Returns the top of what it painted. Any wait at all gets a pixel. */
static float paint_share(const ProfPainter *painter, const ProfWaitsBox *box, const GdkRGBA *color,
                         float bottom, float height)
{
    float left = roundf(box->left);
    height = height > 0 ? MAX(roundf(height), 1) : 0;
    if (height > 0)
        prof_paint_fill(painter, color, left, bottom - height, roundf(box->right) - left, height);
    return bottom - height;
}

void prof_timeline_paint_waits(ProfTimeline *self, const ProfPainter *painter, const ProfBand *band,
                               float top)
{
    ProfTimeScale scale = prof_timeline_scale(self);
    g_autoptr(GArray) boxes = NULL;
    g_autoptr(GArray) known = NULL;
    ProfSampleSource source;
    {
        PROF_LOCK_HISTORY(self->history);
        boxes = prof_waits_lay_out(self->history, band->lane, &scale);
        known = prof_waits_list_known(self->history, band->lane);
        source = ((ProfHistoryRun *)self->history->runs->pdata[band->lane->run])->waits.source;
    }
    GdkRGBA blocked = prof_color_of_wait(PROF_THREAD_BLOCKED, source),
            runnable = prof_color_of_wait(PROF_THREAD_RUNNABLE, source);
    float height = roundf((float)band->height * self->line) - GAP_BELOW - 1;
    paint_known(self, painter, known, top + height);
    for (guint i = 0; i < boxes->len; i++) {
        const ProfWaitsBox *box = &g_array_index(boxes, ProfWaitsBox, i);
        float middle = paint_share(painter, box, &runnable, top + height, box->runnable * height);
        paint_share(painter, box, &blocked, middle, MIN(box->blocked * height, middle - top));
    }
}

static gboolean is_known(const ProfHistory *history, const ProfLane *lane, ProfInterval interval)
{
    g_autoptr(GArray) known = prof_waits_list_known(history, lane);
    for (guint i = 0; i < known->len; i++)
        if (g_array_index(known, ProfInterval, i).from <= interval.from &&
            interval.to <= g_array_index(known, ProfInterval, i).to)
            return TRUE;
    return FALSE;
}

static char *describe_wait(ProfThreadState state, ProfInterval wait, gboolean is_estimate)
{
    g_autofree char *when =
        g_strdup_printf(_("From %s"), prof_format_timestamp(wait.from, is_estimate ? 2 : 6).text);
    return g_strdup_printf("%s · %s%s\n%s", prof_text_of_state(state), is_estimate ? "≈" : "",
                           prof_format_duration((double)(wait.to - wait.from)).text, when);
}

char *prof_timeline_describe_waits(ProfTimeline *self, const ProfLane *lane, double x)
{
    ProfTimeScale scale = prof_timeline_scale(self);
    ProfInterval column = prof_waits_column_at(&scale, x);
    PROF_LOCK_HISTORY(self->history);
    ProfStateTimes times = prof_waits_measure(self->history, lane, column);
    ProfInterval wait;
    ProfThreadState state = prof_waits_find(lane, prof_time_scale_timestamp(&scale, x), &wait);
    g_autofree char *text = NULL;
    if (state != PROF_THREAD_RUNNING && wait.to - wait.from >= column.to - column.from)
        text = describe_wait(state, wait, times.is_estimate);
    else if (!is_known(self->history, lane, column))
        return g_strdup(_("The thread’s waits are not known here"));
    else if (times.ns[PROF_THREAD_RUNNING] == column.to - column.from)
        text = g_strdup(_("No wait"));
    else
        text = prof_text_of_state_times(&times);
    return g_strjoin("\n", text,
                     times.is_estimate ? _("Estimated by looking about every 10 ms") : NULL, NULL);
}
