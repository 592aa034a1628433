bin_PROGRAMS += tools/report/mcountx-report
tools_report_mcountx_report_LDADD = $(tools_libraries) -lm
tools_report_mcountx_report_SOURCES = \
	tools/report/analysis.c tools/report/analysis.h \
	tools/report/gate.c \
	tools/report/main.c \
	tools/report/options.c tools/report/options.h \
	tools/report/output.c tools/report/output.h \
	tools/report/save.c tools/report/save.h \
	tools/report/screen.c tools/report/screen.h \
	tools/report/watch.c \
	tools/report/window.c \
	tools/report/model/idle.c tools/report/model/idle.h \
	tools/report/model/metric.c tools/report/model/metric.h \
	tools/report/model/model.c tools/report/model/model.h \
	tools/report/model/names.c tools/report/model/names.h \
	tools/report/model/parallel.c tools/report/model/parallel.h \
	tools/report/load/call_target.c \
	tools/report/load/follow.c tools/report/load/follow.h \
	tools/report/load/from_gmon.c tools/report/load/from_gmon.h \
	tools/report/load/guess_paths.c \
	tools/report/load/import.c tools/report/load/import.h \
	tools/report/load/import_elapsed.c \
	tools/report/load/import_inlined.c \
	tools/report/load/import_parallel.c \
	tools/report/load/import_samples.c \
	tools/report/load/linkage.c tools/report/load/linkage.h \
	tools/report/load/load.c tools/report/load/load.h \
	tools/report/load/module.c tools/report/load/module.h \
	tools/report/load/places.c tools/report/load/places.h \
	tools/report/load/ranks.c \
	tools/report/load/runs.c tools/report/load/runs.h \
	tools/report/load/sources.c tools/report/load/sources.h \
	tools/report/sum/advice.c tools/report/sum/advice.h \
	tools/report/sum/calls.c \
	tools/report/sum/diff.c tools/report/sum/diff.h \
	tools/report/sum/diff_paths.c \
	tools/report/sum/document.h \
	tools/report/sum/filter.c tools/report/sum/filter.h \
	tools/report/sum/lines.c \
	tools/report/sum/listing.c tools/report/sum/listing.h \
	tools/report/sum/noise.c tools/report/sum/noise.h \
	tools/report/sum/pairs.c tools/report/sum/pairs.h \
	tools/report/sum/parallel.c tools/report/sum/parallel.h \
	tools/report/sum/ranks.c \
	tools/report/sum/report.c tools/report/sum/report.h \
	tools/report/sum/spreads.c \
	tools/report/sum/stalls.c \
	tools/report/sum/threads.c \
	tools/report/sum/timeline.c tools/report/sum/timeline.h \
	tools/report/sum/tree.c \
	tools/report/sum/waits.c \
	tools/report/text/advice.c \
	tools/report/text/diff.c \
	tools/report/text/flat.c \
	tools/report/text/lines.c \
	tools/report/text/parallel.c \
	tools/report/text/printer.c tools/report/text/printer.h \
	tools/report/text/processes.c \
	tools/report/text/ranks.c \
	tools/report/text/slow.c \
	tools/report/text/text.c tools/report/text/text.h \
	tools/report/text/threads.c \
	tools/report/text/top.c \
	tools/report/text/tree.c \
	tools/report/text/views.h \
	tools/report/text/waits.c \
	tools/report/export/callgrind.c \
	tools/report/export/chrome.c \
	tools/report/export/export.h \
	tools/report/export/folded.c \
	tools/report/export/json.c \
	tools/report/export/json_diff.c \
	tools/report/export/json_parallel.c \
	tools/report/export/pprof.c \
	tools/report/page/columns.c \
	tools/report/page/excerpts.c \
	tools/report/page/html.c tools/report/page/html.h

# The HTML report's page is compiled in. The scripts are joined in this order.
report_page = $(srcdir)/tools/report/page
report_scripts = \
	$(report_page)/profile.js \
	$(report_page)/words.js \
	$(report_page)/selection.js \
	$(report_page)/figures.js \
	$(report_page)/widgets.js \
	$(report_page)/table.js \
	$(report_page)/frames.js \
	$(report_page)/flame.js \
	$(report_page)/functions.js \
	$(report_page)/spread.js \
	$(report_page)/detail.js \
	$(report_page)/source.js \
	$(report_page)/waits.js \
	$(report_page)/timeline.js \
	$(report_page)/stalls.js \
	$(report_page)/regions.js \
	$(report_page)/threads.js \
	$(report_page)/ranks.js \
	$(report_page)/parallel.js \
	$(report_page)/changes.js \
	$(report_page)/summary.js \
	$(report_page)/tabs.js \
	$(report_page)/main.js
report_embedded = \
	tools/report/page/page.html.inc tools/report/page/page.css.inc tools/report/page/page.js.inc
EXTRA_DIST += $(report_page)/page.html $(report_page)/page.css $(report_scripts)
BUILT_SOURCES += $(report_embedded)
CLEANFILES += $(report_embedded)

report_embed = $(AM_V_GEN)$(MKDIR_P) tools/report/page && od -An -v -tu1 >$@.tmp
report_embed_end = && sed 's/[0-9][0-9]*/&,/g' $@.tmp >$@ && rm $@.tmp
tools/report/page/page.html.inc: $(report_page)/page.html
	$(report_embed) $(report_page)/page.html $(report_embed_end)
tools/report/page/page.css.inc: $(report_page)/page.css
	$(report_embed) $(report_page)/page.css $(report_embed_end)
tools/report/page/page.js.inc: $(report_scripts)
	$(report_embed) $(report_scripts) $(report_embed_end)
