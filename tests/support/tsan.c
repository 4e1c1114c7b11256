/* Tells ThreadSanitizer about the locks that it cannot see. Linked into every test. */
#ifdef __SANITIZE_THREAD__
#include <dlfcn.h>
#include <glib.h>
#include <sanitizer/tsan_interface.h>

#define REAL(function) ((__typeof__(&(function)))dlsym(RTLD_NEXT, #function))

const char *__tsan_default_options(void);
const char *__tsan_default_suppressions(void);

const char *__tsan_default_options(void)
{
    return "halt_on_error=1 die_after_fork=0 atexit_sleep_ms=0 report_thread_leaks=0";
}

const char *__tsan_default_suppressions(void)
{
    return "called_from_lib:libglib-2.0.so\n"
           "called_from_lib:libgio-2.0.so\n"
           "called_from_lib:libgobject-2.0.so\n"
           /* A child makes its locks afresh, and the other threads are gone. */
           "race:after_fork_in_child\n"
           "mutex:after_fork_in_child\n"
           "mutex:prof_lock_announce_fork\n";
}

/* Hidden, so that only our own calls come here. */
#define OURS __attribute__((visibility("hidden")))

OURS void g_mutex_lock(GMutex *mutex)
{
    REAL(g_mutex_lock)(mutex);
    __tsan_acquire(mutex);
}

OURS void g_mutex_unlock(GMutex *mutex)
{
    __tsan_release(mutex);
    REAL(g_mutex_unlock)(mutex);
}

static __thread GDestroyNotify clear_box;

static void acquire_and_clear(gpointer box)
{
    __tsan_acquire(box);
    clear_box(box);
}

OURS void g_atomic_rc_box_release_full(gpointer box, GDestroyNotify clear)
{
    __tsan_release(box);
    clear_box = clear;
    REAL(g_atomic_rc_box_release_full)(box, clear ? acquire_and_clear : NULL);
}

/* Our only pool releases such boxes. */
OURS gboolean g_thread_pool_push(GThreadPool *pool, gpointer box, GError **error)
{
    __tsan_release(box);
    return REAL(g_thread_pool_push)(pool, box, error);
}

OURS void g_async_queue_push(GAsyncQueue *queue, gpointer item)
{
    __tsan_release(item);
    REAL(g_async_queue_push)(queue, item);
}

OURS gpointer g_async_queue_pop(GAsyncQueue *queue)
{
    gpointer item = REAL(g_async_queue_pop)(queue);
    __tsan_acquire(item);
    return item;
}

OURS gpointer g_async_queue_try_pop(GAsyncQueue *queue)
{
    gpointer item = REAL(g_async_queue_try_pop)(queue);
    if (item)
        __tsan_acquire(item);
    return item;
}

typedef struct {
    GSourceOnceFunc function;
    gpointer data;
} IdleCall;

static void acquire_and_call(gpointer data)
{
    __tsan_acquire(data);
    g_autofree IdleCall *call = data;
    call->function(call->data);
}

OURS guint g_idle_add_once(GSourceOnceFunc function, gpointer data)
{
    IdleCall *call = g_new(IdleCall, 1);
    *call = (IdleCall){function, data};
    __tsan_release(call);
    return REAL(g_idle_add_once)(acquire_and_call, call);
}

OURS void g_cond_wait(GCond *condition, GMutex *mutex)
{
    __tsan_release(mutex);
    REAL(g_cond_wait)(condition, mutex);
    __tsan_acquire(mutex);
}

OURS gboolean g_cond_wait_until(GCond *condition, GMutex *mutex, gint64 until)
{
    __tsan_release(mutex);
    gboolean was_signalled = REAL(g_cond_wait_until)(condition, mutex, until);
    __tsan_acquire(mutex);
    return was_signalled;
}
#endif
