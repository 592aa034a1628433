# What the runtime shares with the tools. None of it allocates, or calls into libc.
gmon_writer_sources = \
	gmon/companion_writer.c gmon/companion_writer.h \
	gmon/cursor.c gmon/cursor.h \
	gmon/elf.c gmon/elf.h \
	gmon/gmon_writer.c gmon/gmon_writer.h \
	gmon/gprof_symbols.c gmon/gprof_symbols.h \
	gmon/gprof_view.c gmon/gprof_view.h \
	gmon/carriers.c gmon/carriers.h \
	gmon/pace.c gmon/pace.h \
	gmon/portion.c gmon/portion.h \
	gmon/presence.c gmon/presence.h \
	gmon/profile.c gmon/profile.h \
	gmon/sink.c gmon/sink.h \
	gmon/text.h

gmon_reader_sources = \
	gmon/companion_reader.c gmon/companion_reader.h \
	gmon/error.c gmon/error.h \
	gmon/gmon_reader.c gmon/gmon_reader.h \
	gmon/kin.c gmon/kin.h \
	gmon/subtract.c gmon/subtract.h \
	gmon/validate.c gmon/validate.h

noinst_LIBRARIES += gmon/libgmon.a
gmon_libgmon_a_SOURCES = $(gmon_writer_sources) $(gmon_reader_sources)
