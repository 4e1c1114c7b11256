#include "core/view/wait-text.h"

#include "snapshot/text/units.h"

#include <glib/gi18n.h>

static void append_state(GString *text, ProfThreadState state, int64_t ns, gboolean is_estimate)
{
    g_autofree char *time =
        g_strconcat(is_estimate ? "≈" : "", prof_format_duration((double)ns).text, NULL);
    g_string_append(text, text->len > 0 ? " · " : "");
    /* Translators: each %s is a duration. */
    g_string_append_printf(text,
                           state == PROF_THREAD_BLOCKED    ? _("%s blocked")
                           : state == PROF_THREAD_RUNNABLE ? _("%s waiting for a processor")
                                                           : _("%s running"),
                           time);
}

char *prof_text_of_state_times(const ProfStateTimes *times)
{
    GString *text = g_string_new(NULL);
    for (ProfStateTimes left = *times;;) {
        ProfThreadState longest = PROF_THREAD_RUNNING;
        for (ProfThreadState state = 0; state < PROF_THREAD_STATES; state++)
            longest = left.ns[state] > left.ns[longest] ? state : longest;
        if (left.ns[longest] <= 0)
            return g_string_free(text, FALSE);
        append_state(text, longest, left.ns[longest], times->is_estimate);
        left.ns[longest] = 0;
    }
}

char *prof_text_of_call_states(ProfHistory *history, const ProfCall *call)
{
    ProfStateTimes times;
    return prof_waits_split_call(history, call, &times) ? prof_text_of_state_times(&times) : NULL;
}
