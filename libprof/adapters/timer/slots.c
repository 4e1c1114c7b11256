#include "adapters/timer/slots.h"

#include "record/plugin/thread-place.h"
#include "segment/ticks.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/shm.h>
#include <sys/stat.h>
#include <sys/uio.h>

#define MAX_SLOTS_OF_MAPS 16
#define SMALLEST_PAGE 4096

/* Not linked, so that a program keeps whichever libprof it has, or none. */
#pragma weak prof_private_get_place

static ProfTimerSlots *shared;
static uint32_t slot_count;
static uint64_t started;
static char program[sizeof shared->slots->program];
static bool has_samples, has_samples_since_maps;

uint64_t prof_slots_open(void)
{
    const char *text = secure_getenv(PROF_TIMER_VARIABLE);
    int id = text ? (int)strtol(text, NULL, 10) : -1;
    struct shmid_ds status;
    if (id < 0 || shmctl(id, IPC_STAT, &status) != 0 || status.shm_perm.uid != geteuid() ||
        status.shm_segsz < sizeof *shared)
        return 0;
    ProfTimerSlots *slots = shmat(id, NULL, 0);
    if ((intptr_t)slots == -1)
        return 0;
    struct stat namespace = {0};
    stat("/proc/self/ns/pid", &namespace);
    if (slots->magic != PROF_TIMER_MAGIC || slots->pid_namespace != namespace.st_ino ||
        slots->slot_count > PROF_TIMER_MAX_SLOTS ||
        slots->slot_count > (status.shm_segsz - sizeof *slots) / sizeof *slots->slots) {
        shmdt(slots);
        return 0;
    }
    /* A core dump would hold other processes' stacks. */
    syscall(SYS_madvise, slots, status.shm_segsz, MADV_DONTDUMP);
    slot_count = slots->slot_count;
    strncpy(program, program_invocation_short_name, sizeof program - 1);
    shared = slots;
    return slots->period;
}

bool prof_slots_are_closed(void)
{
    return prof_load(shared->is_closed);
}

void prof_slots_start_process(void)
{
    started = prof_read_clock(CLOCK_MONOTONIC_RAW);
    has_samples = has_samples_since_maps = false;
}

/* The lowest that is free, so that few pages are ever used. NULL if there is none. */
static ProfTimerSlot *claim(ProfTimerSlotType type)
{
    int32_t pid = getpid();
    for (uint32_t i = 0; i < slot_count; i++) {
        int32_t owner = prof_load(shared->owners[i]);
        if (owner != 0 || !prof_swap_if(shared->owners[i], owner, pid))
            continue;
        ProfTimerSlot *slot = &shared->slots[i];
        slot->type = type;
        slot->size = 0;
        slot->pid = pid;
        slot->tid = gettid();
        slot->time = prof_read_clock(CLOCK_MONOTONIC_RAW);
        slot->started = started;
        slot->address = (uintptr_t)shared;
        for (size_t at = 0; at < sizeof program; at++)
            slot->program[at] = prof_load(program[at]);
        return slot;
    }
    return NULL;
}

static void send(const ProfTimerSlot *slot)
{
    prof_publish(shared->owners[slot - shared->slots], PROF_TIMER_SLOT_FULL);
}

/* By bare system calls, which no sanitizer checks and which are no cancellation points. Returns
 * whether there is more. */
static bool read_lines(long fd, ProfTimerSlot *slot)
{
    long size = 0, length = 1;
    while (size < PROF_TIMER_SLOT_BYTES &&
           (length = syscall(SYS_read, fd, slot->bytes + size, PROF_TIMER_SLOT_BYTES - size)) > 0)
        size += length;
    long whole = size;
    while (whole > 0 && slot->bytes[whole - 1] != '\n')
        whole--;
    slot->size = (uint32_t)whole;
    return length > 0 && syscall(SYS_lseek, fd, whole - size, SEEK_CUR) >= 0;
}

void prof_slots_send_maps(void)
{
    if (!prof_exchange(has_samples_since_maps, false))
        return;
    long fd = syscall(SYS_openat, AT_FDCWD, "/proc/thread-self/maps", O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return;
    uint64_t time = prof_read_clock(CLOCK_MONOTONIC_RAW);
    bool has_more = true;
    ProfTimerSlot *slot;
    for (int i = 0; has_more && i < MAX_SLOTS_OF_MAPS && (slot = claim(PROF_TIMER_MAPS)); i++) {
        slot->time = time;
        has_more = read_lines(fd, slot);
        send(slot);
    }
    syscall(SYS_close, fd);
}

static void copy_registers(uint64_t *registers, const mcontext_t *context)
{
#if defined(__x86_64__)
    static const uint8_t places[PROF_REGISTER_COUNT] = {
        REG_RAX, REG_RDX, REG_RCX, REG_RBX, REG_RSI, REG_RDI, REG_RBP, REG_RSP, REG_R8,
        REG_R9,  REG_R10, REG_R11, REG_R12, REG_R13, REG_R14, REG_R15, REG_RIP};
    for (int i = 0; i < PROF_REGISTER_COUNT; i++)
        registers[i] = (uint64_t)context->gregs[places[i]];
#else
    for (int i = 0; i < PROF_REGISTER_SP; i++)
        registers[i] = context->regs[i];
    registers[PROF_REGISTER_SP] = context->sp;
    registers[PROF_REGISTER_PC] = context->pc;
#endif
}

/* The kernel copies page by page, and stops at the top of the stack where we would crash. */
static void copy_stack(ProfTimerSlot *slot)
{
    struct iovec to = {slot->bytes, sizeof slot->bytes};
    struct iovec from[PROF_TIMER_SLOT_BYTES / SMALLEST_PAGE];
    uintptr_t at = slot->registers[PROF_REGISTER_SP];
    for (size_t i = 0; i < sizeof from / sizeof *from; at += from[i++].iov_len)
        from[i] = (struct iovec){(void *)at, SMALLEST_PAGE - at % SMALLEST_PAGE};
    long size =
        syscall(SYS_process_vm_readv, slot->tid, &to, 1L, from, sizeof from / sizeof *from, 0L);
    slot->size = size > 0 ? (uint32_t)size : 0;
}

void prof_slots_send_sample(const ucontext_t *context, uint64_t ns)
{
    ProfTimerSlot *slot = claim(PROF_TIMER_SAMPLE);
    if (!slot) {
        prof_add(shared->dropped, 1);
        return;
    }
    slot->ns = ns;
    slot->place = prof_private_get_place ? prof_private_get_place() : (ProfThreadPlace){0};
    syscall(SYS_prctl, PR_GET_NAME, slot->thread_name);
    copy_registers(slot->registers, &context->uc_mcontext);
    copy_stack(slot);
    send(slot);

    prof_store(has_samples_since_maps, true);
    /* The process may be gone before the launcher can look for itself. */
    if (!prof_exchange(has_samples, true))
        prof_slots_send_maps();
}

void prof_slots_send_exit(void)
{
    prof_slots_send_maps();
    ProfTimerSlot *slot = prof_load(has_samples) ? claim(PROF_TIMER_EXIT) : NULL;
    if (slot)
        send(slot);
}
