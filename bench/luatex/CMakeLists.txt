tsbench_data(luatex job.tex job.lua dump-pages.lua)
