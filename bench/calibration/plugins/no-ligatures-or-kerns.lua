luatexbase.disable_callback("ligaturing")
luatexbase.disable_callback("kerning")
