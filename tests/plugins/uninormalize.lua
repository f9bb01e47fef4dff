-- Rebuilds each word from its characters in Unicode's composed form.
luatexbase.add_to_callback("pre_linebreak_filter", require("unicode-normalize").nodes, "normalize")
