// The chosen port's C code. The Makefile names no port, so that adding one changes no other file.
#include MCX_PORT_SOURCE // NOLINT(bugprone-suspicious-include)
