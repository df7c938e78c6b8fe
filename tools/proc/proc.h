/* SPDX-License-Identifier: GPL-2.0 */
/* The files in /proc/marker. */
#ifndef KMARK_PROC_H
#define KMARK_PROC_H

#include "record.h"

/*
 * Opens /proc/marker/@name, close-on-exec, with fopen()'s @mode. Loads
 * marker.ko if it must. Dies with the cause and the remedy if it cannot.
 */
FILE *proc_open(const char *name, const char *mode);
/* Appends all of the file's records to @records. */
void proc_load(const char *name, struct list *records);
/* Starts the next read at offset 0, where the kernel makes the contents anew. */
void proc_rewind(FILE *file);
/* Writes one line. Returns NULL, or the "error" record of a refusal, for free(). */
struct record *proc_try_write(FILE *file, const char *line);
/* Dies of a refusal. */
void proc_write(FILE *file, const char *line);

#endif
