file(GLOB jobs CONFIGURE_DEPENDS jobs/*)
tsbench_data(peers ${jobs})
