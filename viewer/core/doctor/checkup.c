#include "core/doctor/checkup.h"

#include "snapshot/text/safe-text.h"

G_GNUC_PRINTF(4, 0)
static void write_line(ProfCheckup *checkup, const char *result, const char *name,
                       const char *format, va_list arguments)
{
    if (checkup->signal)
        return;
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    if (result)
        fprintf(checkup->out, "  %-7s %-11s ", result, name);
    prof_text_write_printable(checkup->out, valid);
    fputc('\n', checkup->out);
    /* The next check may take the machine down with it. */
    fflush(checkup->out);
}

void prof_checkup_add(ProfCheckup *checkup, ProfCheckResult result, const char *name,
                      const char *format, ...)
{
    static const char *const words[] = {
        [PROF_CHECK_OK] = "ok", [PROF_CHECK_NOTE] = "note", [PROF_CHECK_FAILED] = "FAILED"};
    checkup->checks++;
    checkup->failures += result == PROF_CHECK_FAILED;
    va_list arguments;
    va_start(arguments, format);
    write_line(checkup, words[result], name, format, arguments);
    va_end(arguments);
}

void prof_checkup_add_detail(ProfCheckup *checkup, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    write_line(checkup, "", "", format, arguments);
    va_end(arguments);
}

void prof_checkup_add_line(ProfCheckup *checkup, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    write_line(checkup, NULL, NULL, format, arguments);
    va_end(arguments);
}

void prof_checkup_begin_section(ProfCheckup *checkup)
{
    if (!checkup->signal)
        fputc('\n', checkup->out);
}
