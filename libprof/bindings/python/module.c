/* The compiled part of the Python module. */
#include "bindings/python/timed-function.h"

const ProfAdapterApi *prof_python_api;

#define PLAIN(name)                                         \
    static PyObject *name(PyObject *module, PyObject *none) \
    {                                                       \
        (void)module, (void)none;                           \
        prof_##name();                                      \
        Py_RETURN_NONE;                                     \
    }

PLAIN(iteration)
PLAIN(reset)
PLAIN(resume)

static PyObject *pause_recording(PyObject *module, PyObject *none)
{
    (void)module, (void)none;
    prof_pause();
    Py_RETURN_NONE;
}

static PyObject *pass_text(void (*function)(const char *), PyObject *text)
{
    PyObject *bytes = prof_python_encode(text);
    if (!bytes)
        return NULL;
    function(PyBytes_AS_STRING(bytes));
    Py_DECREF(bytes);
    Py_RETURN_NONE;
}

static PyObject *note(PyObject *module, PyObject *text)
{
    (void)module;
    return pass_text(prof_note, text);
}

static PyObject *thread_name(PyObject *module, PyObject *name)
{
    (void)module;
    return pass_text(prof_thread_name, name);
}

static PyObject *items(PyObject *module, PyObject *number)
{
    (void)module;
    Py_ssize_t count = PyNumber_AsSsize_t(number, PyExc_OverflowError);
    if (count < 0)
        return PyErr_Occurred()
                   ? NULL
                   : PyErr_Format(PyExc_ValueError, "items() needs a count of 0 or more");
    prof_items((uint64_t)count);
    Py_RETURN_NONE;
}

static PyObject *counter(PyObject *module, PyObject *arguments)
{
    (void)module;
    const char *name;
    double value;
    if (!PyArg_ParseTuple(arguments, "sd:counter", &name, &value))
        return NULL;
    prof_counter(name, value);
    Py_RETURN_NONE;
}

static PyObject *raise_error(int error, PyObject *file)
{
    errno = -error;
    return PyErr_SetFromErrnoWithFilenameObject(PyExc_OSError, file);
}

static PyObject *query(PyObject *module, PyObject *arguments)
{
    (void)module;
    const char *path, *metric;
    ProfStats s;
    if (!PyArg_ParseTuple(arguments, "sz:query", &path, &metric))
        return NULL;
    int error = prof_query(path, metric, &s, sizeof s);
    if (error)
        return error == -ENOENT ? Py_NewRef(Py_None) : raise_error(error, NULL);
    return Py_BuildValue("KddddddddddKdNdd", (unsigned long long)s.count, s.total, s.self, s.min,
                         s.max, s.mean, s.stddev, s.trimmed_mean, s.p50, s.p90, s.p99,
                         (unsigned long long)s.items, s.open, PyBool_FromLong(s.exact != 0), s.p999,
                         s.first);
}

static PyObject *save_csv(PyObject *module, PyObject *path)
{
    (void)module;
    PyObject *bytes;
    if (!PyUnicode_FSConverter(path, &bytes))
        return NULL;
    PyThreadState *state = PyEval_SaveThread();
    int error = prof_save_csv(PyBytes_AS_STRING(bytes));
    PyEval_RestoreThread(state);
    Py_DECREF(bytes);
    return error ? raise_error(error, path) : Py_NewRef(Py_None);
}

static PyObject *run_in_task(PyObject *module, PyObject *arguments)
{
    (void)module;
    PyObject *task, *function, *argument;
    if (!PyArg_ParseTuple(arguments, "OOO", &task, &function, &argument))
        return NULL;
    const void *before = prof_python_switch(task);
    PyObject *result = PyObject_CallOneArg(function, argument);
    prof_python_switch(before);
    return result;
}

static PyMethodDef functions[] = {
    {"counter", counter, METH_VARARGS, "Record one value of a quantity: counter(name, value)."},
    {"iteration", iteration, METH_NOARGS, "An iteration or frame has ended."},
    {"items", items, METH_O, "The innermost zone has handled this many more items."},
    {"note", note, METH_O, "Put text on this call of the innermost zone."},
    {"thread_name", thread_name, METH_O, "Name the calling thread, before its first zone ends."},
    {"pause", pause_recording, METH_NOARGS, "Record nothing until resume()."},
    {"resume", resume, METH_NOARGS, "Record again after pause()."},
    {"reset", reset, METH_NOARGS, "Forget every figure so far."},
    {"save_csv", save_csv, METH_O, "Save everything so far as a CSV snapshot."},
    {"query", query, METH_VARARGS, NULL},
    {"run_in_task", run_in_task, METH_VARARGS, NULL},
    {0},
};

PyMODINIT_FUNC PyInit__libprof(void);

PyMODINIT_FUNC PyInit__libprof(void)
{
    static PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = "libprof._libprof",
                                     .m_size = -1, .m_methods = functions};
    prof_python_api = prof_private_adapter_api_1();
    PyObject *module = PyModule_Create(&definition);
    if (module && (PyModule_AddType(module, &prof_zone_type) < 0 ||
                   PyModule_AddType(module, &prof_timed_function_type) < 0))
        Py_CLEAR(module);
    return module;
}
