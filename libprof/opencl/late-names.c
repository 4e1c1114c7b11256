#include "opencl/late-names.h"

#include "base/atomics.h"
#include "base/hash.h"
#include "opencl/command-pool.h"
#include "opencl/command-results.h"
#include "opencl/iteration-sums.h"

#include <pthread.h>
#include <string.h>

#define CHAINS 32768
#define MAX_KEPT 131072
#define GRACE_NS 200e6

/* Covers `chains`, `closed`, and each command's names, is_open, is_kept and naming.next. An
 * error-checking mutex, so that an exit() from a signal handler that interrupted us does not
 * hang. */
static pthread_mutex_t lock = PTHREAD_ERRORCHECK_MUTEX_INITIALIZER_NP;
static ProfCommand *chains[CHAINS]; /* the open commands, by event */
static ProfCommand *closed;         /* kept, and no longer open */
static bool is_in_use;
/* Commands that a pause left out. Each excuses one name that finds no command. */
static uint64_t skipped_count;

/* The kept commands, oldest first: those not yet recorded, those recorded provisionally, and those
 * that are to move to a new name. */
static ProfCommandList waiting = TAILQ_HEAD_INITIALIZER(waiting);
static ProfCommandList provisional = TAILQ_HEAD_INITIALIZER(provisional);
static ProfCommandList renamed = TAILQ_HEAD_INITIALIZER(renamed);
static size_t kept_count;

static ProfCommand **chain_of(cl_event event)
{
    return &chains[prof_hash_pointer(event) % CHAINS];
}

static bool close_locked(cl_event event, ProfRef name)
{
    ProfCommand **link = chain_of(event);
    while (*link && (*link)->event != event)
        link = &(*link)->naming.next;
    ProfCommand *command = *link;
    if (!command)
        return false;

    *link = command->naming.next;
    command->naming.is_open = false;
    command->record.new_name = name ? name : command->record.name;
    if (command->naming.is_kept) {
        command->naming.next = closed;
        prof_store(closed, command);
    } else {
        prof_store(command->record.name, command->record.new_name);
    }
    return true;
}

void prof_late_names_open(ProfCommand *command)
{
    if (pthread_mutex_lock(&lock) != 0)
        return;
    close_locked(command->event, 0);
    ProfCommand **chain = chain_of(command->event);
    command->naming.is_open = true;
    command->naming.next = *chain;
    *chain = command;
    is_in_use = true;
    pthread_mutex_unlock(&lock);
}

bool prof_late_names_give(cl_event event, ProfRef name)
{
    if (pthread_mutex_lock(&lock) != 0)
        return false;
    bool was_open = close_locked(event, name), was_skipped = !was_open && skipped_count > 0;
    skipped_count -= was_skipped;
    pthread_mutex_unlock(&lock);
    return was_open || was_skipped;
}

void prof_late_names_skip(cl_event event)
{
    if (pthread_mutex_lock(&lock) != 0)
        return;
    close_locked(event, 0);
    skipped_count++;
    pthread_mutex_unlock(&lock);
}

bool prof_late_names_have_closed(void)
{
    return prof_load(closed) != NULL;
}

bool prof_late_names_keep(ProfCommand *command)
{
    if (pthread_mutex_lock(&lock) != 0)
        return false;
    bool is_kept = command->naming.is_kept = command->naming.is_open;
    pthread_mutex_unlock(&lock);
    if (is_kept) {
        command->naming.kept_since = prof_private_now();
        TAILQ_INSERT_TAIL(&waiting, &command->record, link);
        kept_count++;
    }
    return is_kept;
}

static void stop_keeping(ProfCommand *command)
{
    ProfCommandRecord *record = &command->record;
    TAILQ_REMOVE(command->naming.is_recorded ? &provisional : &waiting, record, link);
    kept_count--;
    if (!command->naming.is_recorded) {
        record->name = record->new_name;
        prof_command_record(command, false);
    } else if (record->new_name == record->name ||
               record->values[PROF_VALUE_TIME] == PROF_NO_VALUE) {
        prof_private_settle_command(record);
    } else {
        TAILQ_INSERT_TAIL(&renamed, record, link);
        return;
    }
    prof_command_pool_free(command);
}

/* Returns the closed commands in the order in which they were closed. */
static ProfCommand *take_closed(void)
{
    if (pthread_mutex_lock(&lock) != 0)
        return NULL;
    ProfCommandRecord *oldest = TAILQ_FIRST(&provisional);
    for (size_t count = kept_count; oldest && count > MAX_KEPT; count--) {
        if (((ProfCommand *)oldest)->naming.is_open)
            close_locked(((ProfCommand *)oldest)->event, 0);
        oldest = TAILQ_NEXT(oldest, link);
    }
    ProfCommand *newest = closed, *in_order = NULL;
    prof_store(closed, NULL);
    pthread_mutex_unlock(&lock);

    for (ProfCommand *older; newest; newest = older) {
        older = newest->naming.next;
        newest->naming.next = in_order;
        in_order = newest;
    }
    return in_order;
}

void prof_late_names_record(bool flush)
{
    if (kept_count == 0)
        return;
    for (ProfCommand *command = take_closed(), *next; command; command = next) {
        next = command->naming.next;
        stop_keeping(command);
    }

    uint64_t now = prof_private_now();
    double grace = GRACE_NS * prof_private_ticks_per_ns(now);
    for (ProfCommand *command; (command = (ProfCommand *)TAILQ_FIRST(&waiting));) {
        if (!flush && (double)(int64_t)(now - command->naming.kept_since) < grace)
            break;
        TAILQ_REMOVE(&waiting, &command->record, link);
        TAILQ_INSERT_TAIL(&provisional, &command->record, link);
        command->naming.is_recorded = true;
        prof_command_record(command, true);
    }
}

void prof_late_names_rename(void)
{
    if (TAILQ_EMPTY(&renamed))
        return;
    ProfCommandRecord *record, *next;
    TAILQ_FOREACH (record, &renamed, link)
        prof_iteration_sums_subtract(record);
    prof_private_rename_commands(&renamed, &provisional);
    for (record = TAILQ_FIRST(&renamed); record; record = next) {
        next = TAILQ_NEXT(record, link);
        prof_iteration_sums_add(record);
        prof_command_pool_free((ProfCommand *)record);
    }
    TAILQ_INIT(&renamed);
}

bool prof_late_names_have_work(void)
{
    return prof_late_names_have_closed() || !TAILQ_EMPTY(&waiting) || !TAILQ_EMPTY(&renamed);
}

void prof_late_names_forget(void)
{
    lock = (pthread_mutex_t)PTHREAD_ERRORCHECK_MUTEX_INITIALIZER_NP;
    if (is_in_use)
        memset(chains, 0, sizeof chains);
    closed = NULL;
    kept_count = 0;
    TAILQ_INIT(&waiting);
    TAILQ_INIT(&provisional);
    TAILQ_INIT(&renamed);
}
