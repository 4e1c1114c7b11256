/* What to launch. */
#pragma once

#include <gio/gio.h>

typedef struct {
    GStrv arguments; /* the program first */
    char *folder;    /* absolute */
    gboolean captures_opencl;
} ProfCommandLine;

/* A NULL folder is the current one. */
ProfCommandLine *prof_command_line_new(const char *const *arguments, const char *folder,
                                       gboolean captures_opencl);
ProfCommandLine *prof_command_line_copy(const ProfCommandLine *command);
void prof_command_line_free(ProfCommandLine *command);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ProfCommandLine, prof_command_line_free)

/* From what a user typed. Words are quoted as in a shell, but only a leading ~ is expanded. */
ProfCommandLine *prof_command_line_parse(const char *program, const char *arguments,
                                         const char *folder, gboolean captures_opencl,
                                         GError **error);

/* The reverse: words joined, and quoted where they need it. */
char *prof_join_words(const char *const *words);
