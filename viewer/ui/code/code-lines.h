/* The lines of a source file, each with its number and its samples. Lines count from 1.
 *
 * Signal: "activated", when the user asks to edit the selected line. */
#pragma once

#include "core/code/line-samples.h"

#include <adwaita.h>

#define PROF_TYPE_CODE_LINES prof_code_lines_get_type()
G_DECLARE_FINAL_TYPE(ProfCodeLines, prof_code_lines, PROF, CODE_LINES, AdwBin)

/* `text` is (transfer none) (nullable). */
void prof_code_lines_set_text(ProfCodeLines *self, GtkStringList *text);

/* `samples` is (transfer none) (nullable), and must last until the next call. */
void prof_code_lines_set_samples(ProfCodeLines *self, const ProfLineSamples *samples);

/* Selects the line, and scrolls it to near the top. */
void prof_code_lines_go_to(ProfCodeLines *self, guint line);

/* 0 if there is none. */
guint prof_code_lines_get_selected(ProfCodeLines *self);
guint prof_code_lines_count(ProfCodeLines *self);
