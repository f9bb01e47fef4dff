-- The functions that tsbench lacks, in libraries that it has little or nothing of.
local internal, library, name = ...

local FUNCTIONS = {
  fontloader = "apply_afmfile apply_featurefile close fields info open to_table",
  gzip = "close lines open",
  img = "boxes copy immediatewrite immediatewriteobject keys new node scan types write",
  mplib = "fields new version",
  pdfe = "close getcatalog getinfo getnofpages getpage getstatus gettrailer new open type",
  sha2 = "digest256 digest384 digest512",
  vf = "char down fontid image lua node nop pdf pop push right rule special",
  zip = "close open openfile type",
  zlib = "adler32 compressobj decompressobj version",
}

internal.refuse(library, name, FUNCTIONS[name])
