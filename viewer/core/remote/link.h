/* Keeps a connection to `prof-cli stream` up, through a command such as "ssh node7", on a thread of
 * its own. One link carries the list of programs and any number of runs. Emits "changed", in the
 * default main context, when its state or that list changes. */
#pragma once

#include "core/discovery/programs.h"
#include "core/remote/receiver.h"

#define PROF_TYPE_LINK prof_link_get_type()
G_DECLARE_FINAL_TYPE(ProfLink, prof_link, PROF, LINK, GObject)

typedef enum {
    PROF_LINK_CONNECTING,
    PROF_LINK_UP,
    PROF_LINK_RECONNECTING,
    PROF_LINK_FAILED, /* never was up; no automatic retries, which could lock an account */
} ProfLinkState;

/* The command is split into words as by a shell, but no shell runs it. */
ProfLink *prof_link_new(const char *command, GError **error);

const char *prof_link_get_command(ProfLink *self);
ProfLinkState prof_link_get_state(ProfLink *self);

/* Returns (nullable) why the link last went down. */
char *prof_link_dup_problem(ProfLink *self);

/* Returns (transfer full) (element-type ProfProgram) the server's programs, as last received. */
GPtrArray *prof_link_list_programs(ProfLink *self);

/* If the link is down, tries to connect at once. */
void prof_link_retry(ProfLink *self);

/* `receiver` (transfer none) is used on the link's thread until it is detached. */
void prof_link_attach(ProfLink *self, ProfReceiver *receiver);
void prof_link_detach(ProfLink *self, ProfReceiver *receiver);
