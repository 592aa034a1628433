dist_doc_DATA += doc/benchmarks.md
dist_doc_DATA += doc/file-format.md
