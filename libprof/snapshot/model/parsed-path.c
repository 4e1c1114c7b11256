#include "snapshot/model/parsed-path.h"

#include "snapshot/text/safe-text.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

bool prof_parsed_path_append(ProfParsedPath *path, const char *name)
{
    char valid[PROF_TEXT_SIZE];
    prof_text_copy_valid(valid, sizeof valid, name, strlen(name));
    char **names = reallocarray(path->names, path->count + 1, sizeof *names);
    if (!names)
        return false;
    path->names = names;
    names[path->count] = strdup(valid);
    return names[path->count++] != NULL;
}

int prof_parsed_path_parse(ProfParsedPath *path, const char *text)
{
    while (*text) {
        char name[PROF_TEXT_SIZE];
        size_t length = 0;
        for (; *text && *text != '/' && length < sizeof name; text++) {
            text += *text == '\\' && (text[1] == '/' || text[1] == '\\');
            name[length++] = *text;
        }
        if (length == sizeof name || path->count > PROF_MAX_DEPTH)
            return -ENOENT;
        name[length] = '\0';
        if (!prof_parsed_path_append(path, name))
            return -ENOMEM;
        text += *text == '/';
    }
    return path->count > 0 ? 0 : -ENOENT;
}

void prof_parsed_path_clear(ProfParsedPath *path)
{
    for (size_t i = 0; i < path->count; i++)
        free(path->names[i]);
    free(path->names);
    *path = (ProfParsedPath){0};
}

static void write_path(FILE *out, const ProfNode *node, ProfNameForm form, char *buffer)
{
    if (node->parent != node->root) {
        write_path(out, node->parent, form, buffer);
        fputc('/', out);
    }
    for (const char *c = prof_name_in_form(node->name, form, buffer); *c; c++) {
        if (*c == '/' || *c == '\\')
            fputc('\\', out);
        fputc(*c, out);
    }
}

char *prof_node_dup_path(const ProfNode *node)
{
    return prof_node_dup_path_as(node, PROF_FORM_FULL);
}

char *prof_node_dup_path_as(const ProfNode *node, ProfNameForm form)
{
    char buffer[PROF_NAME_FORM_SIZE];
    char *path = NULL;
    size_t length;
    FILE *stream = open_memstream(&path, &length);
    if (!stream)
        return NULL;
    write_path(stream, node, form, buffer);
    if (!(ferror(stream) | fclose(stream)))
        return path;
    free(path);
    return NULL;
}
