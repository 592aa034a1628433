dist_doc_DATA += doc/benchmarks.md
