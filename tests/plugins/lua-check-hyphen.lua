-- Marks each hyphenation that is not on a list of approved ones.
luachekchyphen = require("lua-check-hyphen")
luachekchyphen.mark, luachekchyphen.nofile = "true", "true"
luachekchyphen.enable()
