#include "bindings/python/zone.h"

#include <stddef.h>

static __attribute__((tls_model("initial-exec"))) _Thread_local const void *current_task;

/* A `with` block that has been entered. */
typedef struct {
    uint64_t token;
    const void *task;  /* (nullable) */
    const void *owner; /* that task, or else something of its thread's */
} Entry;

typedef struct {
    PyObject_HEAD PyObject *name; /* (nullable) a str, or bytes if that was no valid UTF-8 */
    const char *text;
    /* One object may be entered again, by recursion or by other threads and tasks. */
    Entry *entries, only_entry;
    size_t count, room;
} Zone;

/* (nullable) Most zones live for one block, so the last one is kept. The GIL guards it. */
static Zone *spare;

const void *prof_python_switch(const void *task)
{
    const void *before = current_task;
    if (task != before)
        prof_fiber_switch(current_task = task);
    return before;
}

PyObject *prof_python_encode(PyObject *text)
{
    if (PyUnicode_Check(text))
        return PyUnicode_AsEncodedString(text, "utf-8", "backslashreplace");
    return PyErr_Format(PyExc_TypeError, "libprof needs a str here, not %.100s",
                        Py_TYPE(text)->tp_name);
}

static PyObject *decorate(PyObject *function, PyObject *name)
{
    PyObject *module = PyImport_ImportModule("libprof");
    PyObject *result =
        module ? PyObject_CallMethod(module, "_decorate", "OO", function, name) : NULL;
    Py_XDECREF(module);
    return result;
}

static PyObject *zone_create(PyObject *type, PyObject *const *arguments, size_t flags,
                             PyObject *keywords)
{
    Py_ssize_t count = PyVectorcall_NARGS(flags) + (keywords ? PyTuple_GET_SIZE(keywords) : 0);
    if (count > 1 || (keywords && count == 1 &&
                      PyUnicode_CompareWithASCIIString(PyTuple_GET_ITEM(keywords, 0), "name") != 0))
        return PyErr_Format(PyExc_TypeError, "zone() takes one argument: a name, or a function");
    if (count == 1 && !PyUnicode_Check(*arguments))
        return decorate(*arguments, Py_None);
    Zone *self = spare ? (Zone *)PyObject_Init((PyObject *)spare, (PyTypeObject *)type)
                       : PyObject_New(Zone, (PyTypeObject *)type);
    spare = NULL;
    if (!self)
        return NULL;
    self->entries = &self->only_entry;
    self->count = 0;
    self->room = 1;
    self->name = count == 1 ? Py_NewRef(*arguments) : NULL;
    self->text = !self->name                              ? NULL
                 : PyUnicode_IS_COMPACT_ASCII(self->name) ? PyUnicode_DATA(self->name)
                                                          : PyUnicode_AsUTF8(self->name);
    if (self->name && !self->text) {
        PyErr_Clear();
        Py_SETREF(self->name, prof_python_encode(self->name));
        if (self->name)
            self->text = PyBytes_AS_STRING(self->name);
        else
            Py_CLEAR(self);
    }
    return (PyObject *)self;
}

static void zone_free(PyObject *object)
{
    Zone *self = (Zone *)object;
    Py_XDECREF(self->name);
    if (self->entries != &self->only_entry)
        PyMem_Free(self->entries);
    if (spare)
        PyObject_Free(spare);
    spare = self;
}

static PyObject *zone_call(PyObject *object, PyObject *arguments, PyObject *keywords)
{
    PyObject *function, *name = ((Zone *)object)->name;
    if (!PyArg_ParseTupleAndKeywords(arguments, keywords, "O:zone", (char *[]){"", NULL},
                                     &function))
        return NULL;
    name = name ? PyUnicode_FromString(((Zone *)object)->text) : Py_NewRef(Py_None);
    PyObject *result = name ? decorate(function, name) : NULL;
    Py_XDECREF(name);
    return result;
}

static bool grow(Zone *self)
{
    Entry *entries = PyMem_New(Entry, 2 * self->room);
    if (!entries)
        return false;
    memcpy(entries, self->entries, self->count * sizeof *entries);
    if (self->entries != &self->only_entry)
        PyMem_Free(self->entries);
    self->entries = entries;
    self->room *= 2;
    return true;
}

static PyObject *zone_enter(PyObject *object, PyObject *none)
{
    (void)none;
    Zone *self = (Zone *)object;
    if (self->count == self->room && !grow(self))
        return PyErr_NoMemory();
    const void *const *task = &current_task;
    Entry *entry = &self->entries[self->count++];
    entry->task = *task;
    entry->owner = *task ? *task : task;
    entry->token = prof_python_api->begin(self->text, NULL);
    return Py_NewRef(object);
}

static PyObject *zone_exit(PyObject *object, PyObject *const *arguments, Py_ssize_t count)
{
    (void)arguments, (void)count;
    Zone *self = (Zone *)object;
    if (self->count == 0)
        Py_RETURN_FALSE;
    const void *const *task = &current_task, *owner = *task ? *task : task;
    Entry *last = &self->entries[--self->count], *entry = last;
    while (entry > self->entries && entry->owner != owner)
        entry--;
    entry = entry->owner == owner ? entry : last;
    if (entry->task == *task) {
        prof_python_api->end(entry->token);
    } else {
        /* The garbage collector closes a coroutine in whichever task is running. */
        const void *before = prof_python_switch(entry->task);
        prof_python_api->end(entry->token);
        prof_python_switch(before);
    }
    if (entry < last)
        memmove(entry, entry + 1, (size_t)(last - entry) * sizeof *entry);
    Py_RETURN_FALSE;
}

static PyMethodDef methods[] = {
    {"__enter__", zone_enter, METH_NOARGS, NULL},
    {"__exit__", (PyCFunction)(void *)zone_exit, METH_FASTCALL, NULL},
    {0},
};

PyTypeObject prof_zone_type = {
    .ob_base = {PyObject_HEAD_INIT(NULL) 0},
    .tp_name = "libprof.zone",
    .tp_doc = "Times a `with` block or, as a decorator, each call of a function.\n\n"
              "Use `with zone(\"name\"):`, `@zone` or `@zone(\"name\")`.",
    .tp_basicsize = sizeof(Zone),
    .tp_flags = Py_TPFLAGS_DEFAULT,
    .tp_vectorcall = zone_create,
    .tp_dealloc = zone_free,
    .tp_call = zone_call,
    .tp_methods = methods,
};
