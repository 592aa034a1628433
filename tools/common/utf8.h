// Decodes text that may not be valid UTF-8, as symbols and paths need not be.
#ifndef MCX_TOOLS_UTF8_H
#define MCX_TOOLS_UTF8_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// The length of the character that starts `text`, or 0 if the first byte starts no valid one.
size_t utf8_decode(const char *text, uint32_t *code);

// Whether a character could steer a terminal, break a line, or reorder the text around it.
bool utf8_is_control(uint32_t code);

#endif
