/* A command to launch, with its working folder, and its conversion from and to typed text. */
#pragma once

#include "core/launch/features.h"

#include <gio/gio.h>

typedef struct {
    GStrv arguments; /* the program first */
    char *folder;    /* absolute */
    ProfFeatures features;
} ProfCommandLine;

/* `folder` (nullable) defaults to the current one. */
ProfCommandLine *prof_command_line_new(const char *const *arguments, const char *folder,
                                       ProfFeatures features);
ProfCommandLine *prof_command_line_copy(const ProfCommandLine *command);
void prof_command_line_free(ProfCommandLine *command);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ProfCommandLine, prof_command_line_free)

/* Returns (transfer full) the command that a user typed. Words are quoted as in a shell, but only a
 * leading ~ is expanded. */
ProfCommandLine *prof_command_line_parse(const char *program, const char *arguments,
                                         const char *folder, ProfFeatures features, GError **error);

/* Returns (transfer full) the words as one line, quoted for a shell where they need it. */
char *prof_join_words(const char *const *words);
