file(GLOB callbacks CONFIGURE_DEPENDS *.lua *.tsv)
tsbench_data(callbacks ${callbacks})
