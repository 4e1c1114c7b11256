#include "bindings/python/timed-function.h"

#include <pthread.h>
#include <stddef.h>

#define STACK_RESERVE (256 << 10)

typedef struct {
    PyObject_HEAD vectorcallfunc call;
    PyObject *function, *attributes, *weak_references;
    PyObject *name, *file; /* bytes */
    ProfSite_ place;
} TimedFunction;

/* Python's own calls take no C stack, so its recursion limit may be far too high for ours. */
static bool is_stack_low(void)
{
    static __attribute__((tls_model("initial-exec"))) _Thread_local uintptr_t end, reserve;
    if (!end) {
        pthread_attr_t thread;
        void *lowest = NULL;
        size_t size = 0;
        if (pthread_getattr_np(pthread_self(), &thread) == 0) {
            pthread_attr_getstack(&thread, &lowest, &size);
            pthread_attr_destroy(&thread);
        }
        end = (uintptr_t)lowest | 1;
        reserve = Py_MIN(size / 4, STACK_RESERVE);
    }
    return (uintptr_t)__builtin_frame_address(0) - end < reserve;
}

static PyObject *call(PyObject *object, PyObject *const *arguments, size_t flags,
                      PyObject *keywords)
{
    TimedFunction *self = (TimedFunction *)object;
    if (is_stack_low())
        return PyErr_Format(PyExc_RecursionError,
                            "the C stack is too small for this many calls under @zone; "
                            "a `with zone(...)` block takes none");
    uint64_t token = prof_python_api->begin(PyBytes_AS_STRING(self->name), &self->place);
    PyObject *result = PyObject_Vectorcall(self->function, arguments, flags, keywords);
    prof_python_api->end(token);
    return result;
}

static PyObject *create(PyTypeObject *type, PyObject *arguments, PyObject *keywords)
{
    (void)keywords;
    PyObject *function, *name, *file;
    unsigned line;
    TimedFunction *self = PyArg_ParseTuple(arguments, "OOOI", &function, &name, &file, &line)
                              ? (TimedFunction *)type->tp_alloc(type, 0)
                              : NULL;
    if (!self)
        return NULL;
    self->call = call;
    self->function = Py_NewRef(function);
    if (!(self->name = prof_python_encode(name)) || !(self->file = prof_python_encode(file))) {
        Py_DECREF(self);
        return NULL;
    }
    self->place = (ProfSite_){
        .version = 1, .line = line, .file = line ? PyBytes_AS_STRING(self->file) : NULL};
    return (PyObject *)self;
}

static int traverse(PyObject *object, visitproc visit, void *arg)
{
    Py_VISIT(((TimedFunction *)object)->function);
    Py_VISIT(((TimedFunction *)object)->attributes);
    return 0;
}

static void destroy(PyObject *object)
{
    TimedFunction *self = (TimedFunction *)object;
    PyObject_GC_UnTrack(object);
    PyObject_ClearWeakRefs(object);
    Py_XDECREF(self->function);
    Py_XDECREF(self->attributes);
    Py_XDECREF(self->name);
    Py_XDECREF(self->file);
    PyObject_GC_Del(object);
}

static PyObject *bind(PyObject *object, PyObject *instance, PyObject *type)
{
    (void)type;
    return instance && instance != Py_None ? PyMethod_New(object, instance) : Py_NewRef(object);
}

/* Such as __code__, or the methods of a cache. */
static PyObject *get_attribute(PyObject *object, PyObject *name)
{
    PyObject *value = PyObject_GenericGetAttr(object, name);
    if (value || !PyErr_ExceptionMatches(PyExc_AttributeError))
        return value;
    PyErr_Clear();
    return PyObject_GetAttr(((TimedFunction *)object)->function, name);
}

static PyObject *describe(PyObject *object)
{
    return PyObject_Repr(((TimedFunction *)object)->function);
}

/* It is pickled by its name, as a function is, so that multiprocessing can send it. */
static PyObject *reduce(PyObject *object, PyObject *none)
{
    (void)none;
    return PyObject_GetAttrString(object, "__qualname__");
}

PyTypeObject prof_timed_function_type = {
    .ob_base = {PyObject_HEAD_INIT(NULL) 0},
    .tp_name = "libprof.TimedFunction",
    .tp_basicsize = sizeof(TimedFunction),
    .tp_flags = Py_TPFLAGS_DEFAULT | Py_TPFLAGS_HAVE_GC | Py_TPFLAGS_HAVE_VECTORCALL |
                Py_TPFLAGS_METHOD_DESCRIPTOR,
    .tp_new = create,
    .tp_dealloc = destroy,
    .tp_traverse = traverse,
    .tp_vectorcall_offset = offsetof(TimedFunction, call),
    .tp_call = PyVectorcall_Call,
    .tp_descr_get = bind,
    .tp_getattro = get_attribute,
    .tp_repr = describe,
    .tp_dictoffset = offsetof(TimedFunction, attributes),
    .tp_weaklistoffset = offsetof(TimedFunction, weak_references),
    .tp_getset = (PyGetSetDef[]){{"__dict__", PyObject_GenericGetDict, NULL, NULL, NULL}, {0}},
    .tp_methods = (PyMethodDef[]){{"__reduce__", reduce, METH_NOARGS, NULL}, {0}},
};
