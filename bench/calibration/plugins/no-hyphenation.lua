luatexbase.disable_callback("hyphenate")
