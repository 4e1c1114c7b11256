#include "core/code/outdated.h"

#include "core/code/code-file.h"
#include "core/code/location.h"

#include <string.h>

#define CHUNK_BYTES ((size_t)1 << 20)
#define MAX_SEARCHED_BYTES ((goffset)512 << 20)

static gboolean is_of_other_host(const ProfRun *run)
{
    return *run->host && strncmp(run->host, g_get_host_name(), sizeof run->host - 1) != 0;
}

char *prof_run_find_program(const ProfRun *run, const char *folder)
{
    if (is_of_other_host(run))
        return NULL;
    g_autofree char *link = g_strdup_printf("/proc/%d/exe", run->pid);
    g_autofree char *running = run->state == PROF_RUN_RUNNING ? g_file_read_link(link, NULL) : NULL;
    if (running && prof_path_has_ending(running, run->program))
        return g_steal_pointer(&running);
    g_autofree char *word = g_strndup(run->command, strcspn(run->command, " "));
    return strchr(word, '/') ? g_canonicalize_filename(word, folder) : NULL;
}

static gboolean has_text(FILE *in, goffset size, const char *text, GCancellable *cancellable)
{
    size_t length = strlen(text) + 1, kept = 0;
    char *bytes = g_malloc(length + CHUNK_BYTES);
    gboolean is_found = FALSE;
    for (goffset left = MIN(size, MAX_SEARCHED_BYTES);
         !is_found && left > 0 && !feof(in) && !ferror(in) &&
         !g_cancellable_is_cancelled(cancellable);
         left -= (goffset)CHUNK_BYTES) {
        size_t filled = kept + fread(bytes + kept, 1, CHUNK_BYTES, in);
        is_found = memmem(bytes, filled, text, length) != NULL;
        kept = MIN(filled, length);
        memmove(bytes, bytes + filled - kept, kept);
    }
    g_free(bytes);
    return is_found;
}

/* The file may be part of a library, whose age is not the program's. So the program has to name it,
 * as it does in a zone's location or in its debug information. */
static gboolean is_newer_than(const char *program, const char *path, guint64 modified_at,
                              GCancellable *cancellable)
{
    goffset size;
    guint64 built_at;
    FILE *in = prof_open_regular_file(program, &size, &built_at, NULL);
    if (!in)
        return FALSE;
    g_autofree char *name = g_path_get_basename(path);
    gboolean is_newer = modified_at > built_at && has_text(in, size, name, cancellable);
    fclose(in);
    return is_newer;
}

ProfCodeAge prof_code_judge_age(const char *path, guint64 modified_at, const ProfRun *run,
                                const char *program, GCancellable *cancellable)
{
    if (is_of_other_host(run))
        return PROF_CODE_OF_OTHER_HOST;
    if (run->started_at > 0 && modified_at > run->started_at)
        return PROF_CODE_NEWER_THAN_RUN;
    return program && is_newer_than(program, path, modified_at, cancellable)
               ? PROF_CODE_NEWER_THAN_PROGRAM
               : PROF_CODE_SEEMS_CURRENT;
}
