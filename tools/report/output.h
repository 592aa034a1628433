// Where the report goes. A file is replaced only once the whole report has been written.
#ifndef MCX_REPORT_OUTPUT_H
#define MCX_REPORT_OUTPUT_H

#include <stdbool.h>
#include <stdio.h>

struct output {
    FILE *stream;
    const char *name;
    const char *temporary; // NULL if the stream is the destination itself
};

// A NULL path is standard output. Both end the tool on failure.
void output_open(struct output *output, const char *path);
void output_close(struct output *output);

// Whether the file starts with these bytes. Only a regular file is ever read.
bool file_starts_with(const char *path, const char *magic);

#endif
