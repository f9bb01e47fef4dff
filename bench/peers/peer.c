#include "bench/peers/peer.h"

#include <stddef.h>

#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})
#define TEX(program, ...) WORDS(program, "-interaction=nonstopmode", "-halt-on-error", __VA_ARGS__)
// It goes on after an error, as a pattern that stands twice is one.
#define MAKE_FORMAT(program) WORDS(program, "-ini", "-etex", "-interaction=batchmode", "format.tex")
#define OWN_FONTS_ONLY "--ignore-system-fonts", "--ignore-embedded-fonts", "--font-path=fonts"

const Peer peers[] = {
    {"pdftex", "pdfTeX", "pdftex", "texlive-base", "ec-lmr10.tfm", "lmodern", SETS_WESTERN,
     .is_eight_bit = true, .prepare = MAKE_FORMAT("pdftex"),
     .command = TEX("pdftex", "-fmt=./format", "./pdftex.tex"),
     .differences = "always Latin Modern, from its TFM file; the text comes already encoded as T1"},
    {"uptex", "upTeX", "uptex", "texlive-lang-japanese", "ec-lmr10.tfm", "lmodern", SETS_CJK,
     .command = TEX("uptex", "./uptex.tex"),
     .differences = "metrics from TFM files, not from the fonts; plain TeX's patterns",
     .pdf_differences = "writes DVI, not PDF"},
    {"xetex", "XeTeX", "xetex", "texlive-xetex", NULL, NULL, SETS_WESTERN,
     .prepare = MAKE_FORMAT("xetex"),
     .command = TEX("xetex", "-fmt=./format", "-no-pdf", "./xetex.tex"),
     .pdf_command =
         TEX("xetex", "-fmt=./format", "-output-driver=xdvipdfmx -q -E -z 1", "./xetex.tex"),
     .differences = "shapes each word with HarfBuzz, and has no node for each glyph",
     .pdf_differences = "a second process writes the PDF, on another core"},
    {"luatex", "LuaTeX", "luatex", "texlive-base", "ltluatex.tex", "texlive-latex-base", SETS_BOTH,
     .differences = "its fonts are ready-made tables of the text's characters",
     .pdf_differences = "discards its pages"},
    {"luaotfload", "LuaTeX, luaotfload", "luatex", "texlive-base", "luaotfload.sty",
     "texlive-luatex", SETS_WESTERN, .command = TEX("luatex", "./luaotfload.tex"),
     .differences = "applies OpenType features in Lua (node mode)"},
    {"luahbtex", "LuaHBTeX, luaotfload", "luahbtex", "texlive-base", "luaotfload.sty",
     "texlive-luatex", SETS_WESTERN, .command = TEX("luahbtex", "./luaotfload.tex"),
     .differences = "shapes with HarfBuzz, driven from Lua (harf mode)"},
    {"luatexja", "LuaTeX-ja", "luatex", "texlive-base", "luatexja.sty", "texlive-lang-japanese",
     SETS_CJK, .command = TEX("luatex", "./luatexja.tex"),
     .differences = "has its own spacing rules (ujis), and boxes each half-width mark"},
    {"context", "ConTeXt", "context", "context", NULL, NULL, SETS_BOTH,
     .command = WORDS("context", "--once", "--nonstopmode", "context.tex"),
     .differences = "a whole macro package, with its own patterns and Japanese spacing",
     .discarding_differences = "always writes a PDF"},
    {"typst", "Typst", "typst", "typst, 0.14 or later", NULL, NULL, SETS_BOTH,
     .prepare = WORDS("typst", "fonts", OWN_FONTS_ONLY),
     .command = WORDS("typst", "compile", "--jobs=1", "--no-pdf-tags", OWN_FONTS_ONLY, "typst.typ"),
     .differences = "one thread; its own patterns and line-breaking costs; caches equal paragraphs",
     .discarding_differences = "always writes a PDF"},
    {NULL},
};
