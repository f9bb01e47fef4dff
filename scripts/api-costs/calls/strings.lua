return {
  setup = [[
    local text, wide = "Žluťoučký kůň úpěl ďábelské ódy", unicode.utf8
    local block = text:rep(50)
    local packed, file = zlib.compress(block), io.tmpfile()
    file:write(text, "\n", block)
  ]],
  calls = [=[
    for _ in text:bytes() do end
    for _ in text:bytepairs() do end
    for _ in text:characters() do end
    for _ in text:characterpairs() do end
    for _ in text:utfvalues() do end
    for _ in text:utfcharacters() do end
    text:bytetable()
    text:explode()
    text:utflength()
    text:utfvalue()
    string.utfcharacter(367)
    utf8.char(367)
    wide.len(text)
    wide.sub(text, 3, 9)
    wide.byte(text, 3)
    wide.char(367)
    wide.lower(text)
    wide.upper(text)
    wide.reverse(text)
    wide.rep(text, 2)
    wide.format("%s", text)
    wide.find(text, "ó%a+")
    wide.match(text, "(%a+) (%a+)")
    wide.gsub(text, "%s", "_")
    for _ in wide.gmatch(text, "%a+") do end
    bit32.band(0xF0, 0x3C, 0xFF)
    bit32.bor(1, 2)
    bit32.bxor(1, 2)
    bit32.bnot(1)
    bit32.btest(1, 3)
    bit32.lshift(1, 3)
    bit32.rshift(9, 3)
    bit32.arshift(9, 3)
    bit32.lrotate(9, 3)
    bit32.rrotate(9, 3)
    bit32.extract(0xABC, 4, 4)
    bit32.replace(0, 7, 8, 2)
    math.pow(2, 0.5)
    math.frexp(48)
    math.ldexp(1, 4)
    math.log10(5)
    math.cosh(1)
    math.sinh(1)
    math.tanh(1)
    md5.sum(block)
    md5.sumhexa(text)
    md5.sumHEXA(text)
    sha2.digest256(block)
    sha2.digest384(block)
    sha2.digest512(block)
    zlib.compress(block)
    zlib.decompress(packed)
    zlib.crc32(0, text)
    zlib.adler32(1, text)
    sio.readcardinal2(text, 3)
    sio.readinteger4le(text, 3)
    sio.readfixed4(text, 3)
    sio.read2dot14(text, 3)
    sio.readbytes(text, 3, 8)
    sio.readbytetable(text, 3, 8)
    sio.readcardinaltable(text, 3, 8, 2)
    sio.readintegertable(text, 3, 8, 2)
    fio.getposition(file)
    fio.skipposition(file, 0)
    fio.setposition(file, 0) for _ = 1, 100 do fio.readcardinal2(file) end
    fio.setposition(file, 0) for _ = 1, 100 do fio.readfixed4(file) end
    fio.setposition(file, 0) fio.readcardinaltable(file, 100, 2)
    fio.setposition(file, 0) fio.readbytes(file, 16)
    fio.setposition(file, 0) fio.readline(file)
  ]=],
}
