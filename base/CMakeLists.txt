tsbench_library(tsbench_base USES m PACKAGES libutf8proc)
