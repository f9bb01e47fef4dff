tsbench_data(check awkward.txt)
