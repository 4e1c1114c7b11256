#include "core/base/display-format.h"

#include "core/base/out-of-memory.h"
#include "segment/ticks.h"
#include "snapshot/text/safe-text.h"

#include <glib/gi18n.h>
#include <inttypes.h>
#include <math.h>

char *prof_dup_printable(const char *text)
{
    return prof_dup_shortened(text, SIZE_MAX);
}

char *prof_dup_shortened(const char *text, size_t width)
{
    char *printable = NULL;
    size_t length;
    FILE *stream = prof_abort_if_null(open_memstream(&printable, &length));
    prof_text_write_shortened(stream, text, width);
    fclose(stream);
    return prof_abort_if_null(printable);
}

ProfShortText prof_format_timestamp(int64_t ns, int decimals)
{
    uint64_t size = ns < 0 ? -(uint64_t)ns : (uint64_t)ns, minutes = size / 60000000000;
    uint64_t step = (uint64_t)pow(10, 9 - decimals), whole_steps = size % 60000000000 / step;
    double seconds = (double)(whole_steps * step) / 1e9;
    const char *sign = ns < 0 ? "−" : "";
    int width = decimals > 0 ? decimals + 3 : 2;
    ProfShortText label;
    if (minutes < 60)
        g_snprintf(label.text, sizeof label.text, "%s%" PRIu64 ":%0*.*f", sign, minutes, width,
                   decimals, seconds);
    else
        g_snprintf(label.text, sizeof label.text, "%s%" PRIu64 ":%02" PRIu64 ":%0*.*f", sign,
                   minutes / 60, minutes % 60, width, decimals, seconds);
    return label;
}

ProfShortText prof_format_count(uint64_t count)
{
    ProfShortText label;
    g_snprintf(label.text, sizeof label.text, "%'" PRIu64, count);
    return label;
}

ProfShortText prof_format_elapsed(uint64_t ns)
{
    guint64 seconds = ns / PROF_NS_PER_SECOND;
    guint minutes = (guint)(seconds / 60), hours = minutes / 60;
    ProfShortText label;
    if (seconds == 0)
        label = prof_format_duration((double)ns);
    else if (minutes == 0)
        g_snprintf(label.text, sizeof label.text, _("%u s"), (guint)seconds);
    else if (hours == 0)
        g_snprintf(label.text, sizeof label.text, _("%u min %u s"), minutes, (guint)(seconds % 60));
    else if (hours < 24)
        g_snprintf(label.text, sizeof label.text, _("%u h %u min"), hours, minutes % 60);
    else
        g_snprintf(label.text, sizeof label.text, _("%u d %u h"), hours / 24, hours % 24);
    return label;
}
