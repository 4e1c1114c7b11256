#include "core/formats/import/imported.h"

#include "base/hash.h"
#include "base/long-names.h"
#include "core/base/out-of-memory.h"
#include "segment/ticks.h"
#include "snapshot/text/safe-text.h"

ProfRun *prof_imported_run_new(const char *program)
{
    ProfRun run = {.pid = -1,
                   .rank = -1,
                   .state = PROF_RUN_EXITED,
                   .lacks_state = true,
                   .lacks_elapsed = true,
                   .tick_rate = UINT64_C(1) << PROF_RATE_SHIFT};
    prof_text_copy_valid(run.program, sizeof run.program, program, strlen(program));
    return g_memdup2(&run, sizeof run);
}

ProfNode *prof_imported_track_new(ProfTree *tree, const ProfRun *run, ProfKind kind,
                                  const char *label, const char *group)
{
    ProfNode *root = prof_abort_if_null(prof_tree_append(tree, tree->top, kind, label));
    prof_abort_if_false(
        prof_node_set_track(root, (ProfTrackInfo){run, group, kind == PROF_KIND_THREAD}));
    return root;
}

char *prof_imported_dup_group(const char *label)
{
    const char *number = g_strrstr(label, " #");
    gboolean is_numbered =
        number && g_ascii_string_to_unsigned(number + 2, 10, 2, G_MAXUINT, NULL, NULL);
    return g_strndup(label, is_numbered ? (size_t)(number - label) : strlen(label));
}

const char *prof_imported_name(const char *text, size_t length, char buffer[PROF_TEXT_SIZE])
{
    prof_text_copy_valid(buffer, PROF_TEXT_SIZE, text, MIN(length, PROF_MAX_NAME + 1));
    if (strlen(buffer) > PROF_MAX_NAME)
        prof_name_shorten(buffer, PROF_MAX_NAME, buffer,
                          (uint32_t)prof_hash_bytes(PROF_HASH_START, text, length));
    return *buffer ? buffer : PROF_UNNAMED;
}
