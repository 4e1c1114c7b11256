/* Atomic accesses and fences. Fields that threads or processes share are accessed only through
 * these. */
#pragma once

/* Relaxed: for a field that stands alone, or whose order comes from the fences below. */
#define prof_load(field) __atomic_load_n(&(field), __ATOMIC_RELAXED)
#define prof_store(field, value) __atomic_store_n(&(field), (value), __ATOMIC_RELAXED)
#define prof_add(field, value) __atomic_add_fetch(&(field), (value), __ATOMIC_RELAXED)
#define prof_set_bits(field, bits) __atomic_fetch_or(&(field), (bits), __ATOMIC_RELAXED)
#define prof_clear_bits(field, bits) __atomic_fetch_and(&(field), ~(bits), __ATOMIC_RELAXED)

/* For a double, which those built-ins do not take. */
static inline void prof_store_double(double *field, double value)
{
    __atomic_store(field, &value, __ATOMIC_RELAXED);
}

/* For a field with one writer. The compiler will not fuse a relaxed load and store into the one
 * instruction that x86-64 has for this. */
#if defined(__x86_64__)
#define prof_increase(field, value) \
    __asm__ volatile("addq %1, %0" : "+m"(field) : "er"((uint64_t)(value)) : "cc")
#else
#define prof_increase(field, value) prof_store(field, (field) + (value))
#endif

/* A pair: whoever acquires a published link, head or sequence also sees all that was written
 * before it. Without that, a reader could follow a link to bytes that have not arrived. */
#define prof_publish(field, value) __atomic_store_n(&(field), (value), __ATOMIC_RELEASE)
#define prof_acquire(field) __atomic_load_n(&(field), __ATOMIC_ACQUIRE)
#define prof_add_and_publish(field, value) __atomic_add_fetch(&(field), (value), __ATOMIC_RELEASE)

/* Takes one from a reference count, and is true for the last. Whoever then frees the object sees
 * all that its other holders wrote. */
#define prof_drop_reference(count) (__atomic_sub_fetch(&(count), 1, __ATOMIC_ACQ_REL) == 0)

/* Compare-and-swap, which both acquires and publishes. On failure `expected` holds the field's
 * value. */
#define prof_swap_if(field, expected, value)                                         \
    __atomic_compare_exchange_n(&(field), &(expected), (value), 0, __ATOMIC_ACQ_REL, \
                                __ATOMIC_ACQUIRE)

#define prof_exchange(field, value) __atomic_exchange_n(&(field), (value), __ATOMIC_ACQ_REL)

/* Puts `item` first in a list that is linked by `next`, from any thread. */
#define prof_push(first, item)           \
    do {                                 \
        (item)->next = prof_load(first); \
    } while (!prof_swap_if(first, (item)->next, item))

/* For two threads that each set a flag and then check the other's: one at least sees both. Without
 * it, a thread could fall asleep just as another, seeing it awake, left it work. */
#define prof_fence_before_check() __atomic_thread_fence(__ATOMIC_SEQ_CST)

/* A pair, for data that is overwritten in place. The writer fences between announcing a change
 * and making it; the reader, between copying and checking. So a reader that copied any new byte
 * also sees the announcement, and discards the copy. */
#define prof_fence_before_overwrite() __atomic_thread_fence(__ATOMIC_RELEASE)
#define prof_fence_after_copy() __atomic_thread_fence(__ATOMIC_ACQUIRE)

/* Orders a thread's accesses as its own signal handlers see them; costs no instruction. */
#define prof_fence_for_signals() __atomic_signal_fence(__ATOMIC_SEQ_CST)
