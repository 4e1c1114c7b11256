/* Finds and reads a source file on another thread. */
#pragma once

#include "core/code/outdated.h"

#include <gtk/gtk.h>

typedef struct {
    char *path;          /* (nullable) NULL if it was not found */
    GtkStringList *text; /* (nullable) NULL if it was not found, or was refused */
    GError *refusal;     /* (nullable) */
    guint64 modified_at;
    ProfCodeAge age;
    gboolean is_guess; /* see prof_code_find() */
} ProfLoadedCode;

void prof_loaded_code_free(ProfLoadedCode *code);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ProfLoadedCode, prof_loaded_code_free)

/* `name` is as `run` recorded it, and `folder` (nullable) is where the run was started. */
void prof_code_load(const char *name, const ProfRun *run, const char *folder,
                    GCancellable *cancellable, GAsyncReadyCallback done, gpointer data);

/* Returns (transfer full) the outcome, or NULL if it was cancelled. */
ProfLoadedCode *prof_code_load_finish(GAsyncResult *result);
