# What the commands share. Link with $(tools_libraries).
tools_libraries = tools/common/libtools.a gmon/libgmon.a

noinst_LIBRARIES += tools/common/libtools.a
tools_common_libtools_a_SOURCES = \
	tools/common/accuracy.c tools/common/accuracy.h \
	tools/common/alloc.c tools/common/alloc.h \
	tools/common/arguments.c tools/common/arguments.h \
	tools/common/binary.c tools/common/binary.h \
	tools/common/clock.h \
	tools/common/demangle.c tools/common/demangle.h \
	tools/common/family.c tools/common/family.h \
	tools/common/file.c tools/common/file.h \
	tools/common/filter.c tools/common/filter.h \
	tools/common/gprof_file.c tools/common/gprof_file.h \
	tools/common/carriers.c \
	tools/common/input.c tools/common/input.h \
	tools/common/json.c tools/common/json.h \
	tools/common/life.c tools/common/life.h \
	tools/common/progress.c \
	tools/common/run.c tools/common/run.h \
	tools/common/short_name.c \
	tools/common/symbols.c tools/common/symbols.h \
	tools/common/table.c tools/common/table.h \
	tools/common/terminal.c tools/common/terminal.h \
	tools/common/utf8.c
