#include "core/formats/import/file-type.h"

#include "core/base/input-errors.h"

#include <glib/gi18n.h>

static gboolean starts_as(ProfPiece start, const char *pattern)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW | G_REGEX_ANCHORED, 0, NULL);
    return g_regex_match_full(regex, start.bytes, (gssize)MIN(start.length, 4096), 0, 0, NULL,
                              NULL);
}

static const char *describe_foreign(ProfPiece start, const char *lower_path)
{
    static const struct {
        const char *start, *ending; /* either is (nullable) */
        const char *text;
    } known[] = {
        {"PERFILE2", NULL,
         N_("it is a recording of perf. Turn it into folded stacks first: perf script | "
            "stackcollapse-perf.pl")},
        {"[^\\n]* \\d+ +(\\[\\d+\\] +)?\\d+\\.\\d+: [^\\n]*\\n\\t", NULL,
         N_("it is the output of perf script. Turn it into folded stacks first, with "
            "stackcollapse-perf.pl")},
        {"\\n", "trace",
         N_("it seems to be one of Perfetto’s binary traces. Convert it first: traceconv json")},
        {"tr\\xFDP|tlZ\\x04|tZst", NULL,
         N_("it is a recording of Tracy, which libprof does not read")},
        {"\\x5E\\x97\\xCA\\xFD", NULL,
         N_("it is a recording of Sysprof, which libprof does not read")},
        {NULL, ".nsys-rep", N_("it is a report of Nsight Systems, which libprof does not read")},
        {"# callgrind format", NULL,
         N_("it is a profile of Callgrind, which libprof does not read")},
        {"gmon\\x01", NULL, N_("it is a profile of gprof, which libprof does not read")},
        {"SQLite format 3", NULL, N_("it is an SQLite database, which libprof does not read")},
        {"\\x28\\xB5\\x2F\\xFD|\\xFD7zXZ|BZh\\d1AY", NULL,
         N_("it is compressed, and not with gzip. Unpack it first")},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(known); i++)
        if ((!known[i].start || starts_as(start, known[i].start)) &&
            (!known[i].ending || g_str_has_suffix(lower_path, known[i].ending)))
            return _(known[i].text);
    return NULL;
}

/* Whether each of the first lines ends in a space and a number, as no snapshot's header does. */
static gboolean has_folded_stacks(ProfPiece start)
{
    guint stacks = 0;
    for (const char *line = start.bytes, *end; *line && stacks < 200; line = end + (*end != '\0')) {
        end = strchrnul(line, '\n');
        const char *last = end, *number;
        while (last > line && g_ascii_isspace(last[-1]))
            last--;
        if (last == line || *line == '#' || (!*end && stacks > 0))
            continue;
        for (number = last; number > line && strchr("0123456789.", number[-1]);)
            number--;
        if (number == last || number == line || !g_ascii_isspace(number[-1]))
            return FALSE;
        stacks++;
    }
    return stacks > 0;
}

gboolean prof_file_type_of(const ProfInputFile *file, const char *path, ProfFileType *type,
                           GError **error)
{
    ProfPiece start = prof_input_file_peek(file);
    g_autofree char *lower = g_ascii_strdown(path, -1);
    gboolean is_table = g_str_has_suffix(lower, ".csv") || g_str_has_suffix(lower, ".tsv");
    *type = starts_as(start, "\\s*(\\{\\s*[\"}]|\\[\\s*([]{]|$))") ? PROF_FILE_TRACE
            : !is_table && (has_folded_stacks(start) || g_str_has_suffix(lower, ".folded"))
                ? PROF_FILE_FOLDED
                : PROF_FILE_OTHER;
    const char *foreign = *type == PROF_FILE_OTHER ? describe_foreign(start, lower) : NULL;
    if (foreign)
        return prof_set_invalid_data(error, "%s", foreign);
    if (*type == PROF_FILE_OTHER && prof_input_file_is_gzipped(file))
        return prof_set_invalid_data(error,
                                     _("it is gzipped, but holds neither a Chrome trace nor folded "
                                       "stacks. If it is a snapshot, unpack it first"));
    return *type == PROF_FILE_OTHER || prof_input_file_check_size(file, error);
}
