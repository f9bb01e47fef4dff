return {
  setup = [[
    local id, characters = font.current(), {}
    for code = 32, 126 do characters[code] = { width = 5, height = 6, kerns = { [65] = 7 } } end
    local data = { name = "timed", characters = characters, parameters = { space = 8 } }
    local more = { characters = { [200] = { width = 5 } } }
    local defined = font.define(data)
    local loaded = font.id("tenrm") -- a font that the engine has read itself
    local language, other = lang.new(tex.language), lang.new()
  ]],
  calls = [=[
    font.current()
    font.current(id)
    font.max()
    font.nextid()
    font.id("tenrm")
    font.frozen(id)
    font.getfont(id)
    font.getfont(id).characters[97].width
    font.getparameters(id)
    font.fonts[loaded]
    font.fonts[defined]
    font.getcopy(defined)
    font.each()
    font.setfont(defined, data)
    font.addcharacters(defined, more)
    lang.new(0)
    lang.id(language)
    lang.clean("ta-ble")
    lang.prehyphenchar(language)
    lang.posthyphenchar(language)
    lang.preexhyphenchar(language)
    lang.postexhyphenchar(other, 45)
    lang.hyphenationmin(language)
    lang.gethjcode(language, 97)
    lang.sethjcode(other, 97, 97)
    lang.patterns(language)
    lang.patterns(other, "a1b 2bc") lang.clear_patterns(other)
    lang.hyphenation(other, "ta-ble") lang.clear_hyphenation(other)
    lang.hyphenation(other)
  ]=],
}
