// Output for people: text that cannot steer a terminal, colour, and a tool's error messages.
#ifndef MCX_TOOLS_TERMINAL_H
#define MCX_TOOLS_TERMINAL_H

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

#include "tools/common/table.h"

// The exit status for bad usage, unreadable input and failed output.
enum { EXIT_TROUBLE = 2 };

enum style { STYLE_PLAIN, STYLE_BOLD, STYLE_DIM, STYLE_RED, STYLE_YELLOW, STYLE_GREEN, STYLE_CYAN };

// True on a terminal, unless NO_COLOR is set or TERM is dumb.
bool terminal_has_colour(FILE *out);

// The escape sequence that starts a style, or "" without colour. STYLE_PLAIN ends it.
const char *terminal_style(bool colour, enum style style);

// Control characters and invalid UTF-8 become \xNN. The caller frees the copy.
char *terminal_safe(const char *text);
void terminal_put(FILE *out, const char *text);

// These print one safe line on stderr, after the tool's name. `die` then exits with EXIT_TROUBLE.
void complain_of(const char *message);
#define complain(...) complain_of(internf(__VA_ARGS__))
#define die(...) (complain(__VA_ARGS__), exit(EXIT_TROUBLE))

// Flushes `out`, and dies if anything written to it was lost.
void finish_output(FILE *out, const char *name);

// The length of the character that starts `text`, or 0 if the first byte starts no valid one.
size_t utf8_decode(const char *text, uint32_t *code);

// Whether a character could steer a terminal, break a line, or reorder the text around it.
bool utf8_is_control(uint32_t code);

// On a terminal, one line on stderr says what a long step is doing. Each call replaces it.
void progress_show(const char *step, const char *file, size_t done, size_t count);
void progress_clear(void);

#endif
