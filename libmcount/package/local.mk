# Links the runtime, and installs it with what other build systems need to find it.
link_files = \
	libmcount/libmcountx.so libmcount/libmcountx.a \
	libmcount/libmcountx_runtime.a libmcount/mcountx_anchor.o
runtime_files = $(link_files) libmcount/libmcountx.so.1
exports = libmcount/package/exports.map
script = libmcount/package/script.ld.in
CLEANFILES += $(runtime_files) libmcount/runtime.o
EXTRA_DIST += $(exports) $(script)

whole = -Wl,--whole-archive
not_whole = -Wl,--no-whole-archive

# Frames may still return through its stubs after a plugin is closed, so it is never unloaded.
libmcount/libmcountx.so.1: libmcount/libcore.a libmcount/libshared.a $(exports)
	$(AM_V_CCLD)$(CC) $(CFLAGS) $(LDFLAGS) -shared -o $@ -Wl,-soname,libmcountx.so.1 \
		-Wl,-z,now,-z,nodelete,-z,defs -Wl,--version-script,$(srcdir)/$(exports) \
		$(whole) libmcount/libcore.a libmcount/libshared.a $(not_whole) $(LIBS)

# One member, so that a static link gets all of the runtime's stand-ins for libc's functions.
libmcount/libmcountx_runtime.a: libmcount/libcore.a libmcount/libstatic.a
	$(AM_V_AR)$(CC) -r -nostdlib -o libmcount/runtime.o \
		$(whole) libmcount/libcore.a libmcount/libstatic.a $(not_whole)
	$(AM_V_at)rm -f $@ && $(AR) cr $@ libmcount/runtime.o && $(RANLIB) $@

libmcount/mcountx_anchor.o: libmcount/libanchor.a
	$(AM_V_GEN)$(CC) -r -nostdlib -o $@ $(whole) libmcount/libanchor.a $(not_whole)

libmcount/libmcountx.so: $(script) libmcount/$(am__dirstamp)
	$(AM_V_GEN)sed 's/[@]RUNTIME@/libmcountx.so.1/' $(srcdir)/$(script) >$@

libmcount/libmcountx.a: $(script) libmcount/$(am__dirstamp)
	$(AM_V_GEN)sed 's/[@]RUNTIME@/libmcountx_runtime.a $(LIBS)/' $(srcdir)/$(script) >$@

# A Fortran module's compiled form differs between compilers, so its source is installed.
include_HEADERS = libmcount/mcountx.h libmcount/package/mcountx.f90

# With "exec" in their directory's name, these are part of `make install-exec`.
execlinkdir = $(libdir)
execlink_DATA = $(link_files)
noinst_DATA = libmcount/libmcountx.so.1

pkgconfigdir = $(libdir)/pkgconfig
pkgconfig_DATA = \
	libmcount/package/mcountx.pc \
	libmcount/package/mcountx-lean-clang.pc \
	libmcount/package/mcountx-lean-gcc.pc

cmakedir = $(libdir)/cmake/mcountx
cmake_DATA = libmcount/package/mcountx-config.cmake libmcount/package/mcountx-config-version.cmake

# The loader finds a library in /usr/local/lib only through its cache.
update_loader_cache = \
	if test -z "$(DESTDIR)" && test "$$(id -u)" = 0; then \
		$(LDCONFIG) || echo "warning: $(LDCONFIG) failed, so the loader's cache is out of date" >&2; \
	fi

# As a program: ldd wants it executable, and install-strip strips it.
install-exec-local: libmcount/libmcountx.so.1
	$(MKDIR_P) "$(DESTDIR)$(libdir)"
	$(INSTALL_PROGRAM_ENV) $(INSTALL_PROGRAM) libmcount/libmcountx.so.1 "$(DESTDIR)$(libdir)"

install-exec-hook:
	@$(update_loader_cache)

uninstall-local:
	rm -f "$(DESTDIR)$(libdir)/libmcountx.so.1"

uninstall-hook:
	rmdir "$(DESTDIR)$(cmakedir)" "$(DESTDIR)$(pkglibexecdir)" "$(DESTDIR)$(docdir)" 2>/dev/null || :
	@$(update_loader_cache)
