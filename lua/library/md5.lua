-- The `md5` library's digests (RFC 1321), with which font loaders name their instances.
local internal, md5 = ...

local WORD = 0xFFFFFFFF
local SHIFTS = { 7, 12, 17, 22, 5, 9, 14, 20, 4, 11, 16, 23, 6, 10, 15, 21 }
local SINES = {}
for step = 0, 63 do SINES[step] = math.floor(math.abs(math.sin(step + 1)) * 2 ^ 32) end

local function mix(step, b, c, d)
  if step < 16 then return b & c | ~b & d, step end
  if step < 32 then return d & b | ~d & c, 5 * step + 1 end
  if step < 48 then return b ~ c ~ d, 3 * step + 5 end
  return c ~ (b | ~d), 7 * step
end

function md5.sum(text)
  text = text .. "\128" .. ("\0"):rep((55 - #text) % 64) .. ("<I8"):pack(8 * #text)
  local state = { 0x67452301, 0xEFCDAB89, 0x98BADCFE, 0x10325476 }
  for block = 1, #text, 64 do
    local a, b, c, d = table.unpack(state)
    for step = 0, 63 do
      local mixed, word = mix(step, b, c, d)
      local sum = a + mixed + SINES[step] + ("<I4"):unpack(text, block + word % 16 * 4) & WORD
      local shift = SHIFTS[step // 16 * 4 + step % 4 + 1]
      a, b, c, d = d, b + (sum << shift | sum >> 32 - shift) & WORD, b, c
    end
    for index, value in ipairs({ a, b, c, d }) do state[index] = state[index] + value & WORD end
  end
  return ("<I4I4I4I4"):pack(table.unpack(state))
end

function md5.sumhexa(text) return ("%02x"):rep(16):format(md5.sum(text):byte(1, -1)) end
function md5.sumHEXA(text) return md5.sumhexa(text):upper() end

internal.refuse(md5, "md5", "crypt decrypt exor")
