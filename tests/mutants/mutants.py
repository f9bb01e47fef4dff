"""Makes a small plugin from a seed: a correct filter or two, which are then changed at random."""
import random
import re

HORIZONTAL = ["pre_linebreak_filter"] * 4 + ["hpack_filter"]
VERTICAL = ["post_linebreak_filter"] * 3 + ["vpack_filter", "pre_output_filter"]
PASSES = {"hyphenate": "lang.hyphenate(head)", "ligaturing": "node.ligaturing(head)",
          "kerning": "node.kerning(head)"}

PRELUDE = """local direct, state = node.direct, {}
local function whatsit(subtype, fields)
  local w = node.new("whatsit", subtype)
  for key, value in pairs(fields or {}) do w[key] = value end
  return w
end
"""

# Each makes the node `new`, which suits a horizontal list.
ANY_LIST = [
    'local new = node.new("kern", 1)\nnew.kern = 65536',
    'local new = node.new("penalty")\nnew.penalty = 10000',
    'local new = node.new("glue")\nnew.width = 65536\nnew.shrink = 100\nnew.shrink_order = 0',
    'local new = node.new("glue")\nnode.setglue(new, 100, 65536, 65536, 2, 0)',
    'local new = node.new("rule", 0)\nnew.width, new.height, new.depth = 65536, 65536, 0',
    'local new = whatsit("pdf_literal", { mode = 0, data = "0 g" })',
    'local new = whatsit("special", { data = "x" })',
    'local new = whatsit("user_defined")\nnew.type = 100\nnew.value = 1',
    'local new = whatsit("user_defined")\nnew.type = 110\nnew.value = node.new("kern")',
    'local new = whatsit("user_defined")\nnew.type = 115\nnew.value = "text"',
    'local new = whatsit("pdf_colorstack", { stack = 0, command = 0, data = "0 g" })',
    'local new = node.new("boundary", 1)',
    'local new = node.hpack(node.new("kern"))',
    'local new = node.vpack(node.new("glue"), 65536, "exactly")',
    'local new = node.new("hlist")\nnew.dir = "TLT"\nnew.head = node.new("rule")',
    'local new = node.new("glue", 100)\nnew.width = 655360\nnew.leader = node.new("rule")',
    'local save, restore = whatsit("pdf_save"), whatsit("pdf_restore")\n'
    'node.insert_after(save, save, restore)\n'
    'node.insert_after(save, save, whatsit("pdf_setmatrix", { data = "1 0 0 1" }))\n'
    'local new = node.hpack(save)',
    'local push = whatsit("pdf_colorstack", { stack = 0, command = 1, data = "1 0 0 rg" })\n'
    'node.insert_after(push, push, whatsit("pdf_colorstack", { stack = 0, command = 2 }))\n'
    'local new = node.hpack(push)',
]
IN_LINES = ANY_LIST + [
    'local new = node.new("glyph")\nnew.font = font.current()\nnew.char = 42',
    'local new = node.new("disc", 0)\nnew.pre = node.new("kern")\nnew.penalty = 50',
    'local open, close = node.new("dir"), node.new("dir")\nopen.dir, close.dir = "+TRT", "-TRT"\n'
    'node.insert_after(open, open, close)\nlocal new = node.hpack(open)',
]

# Filters of the list `head`, which may have a new head afterwards. NEW is one of the above.
OF_ANY_LIST = [
    'NEW\nhead = node.insert_after(head, head, new)',
    'for n in node.traverse_id(node.id("glue"), head) do\nif n.next then\nNEW\n'
    'head = node.insert_before(head, n, new)\nend\nend',
    'local last = node.tail(head)\nif last ~= head then\nNEW\n'
    'head = node.insert_before(head, last, new)\nend',
    'if head.next then\nNEW\nnew.next, new.prev = head.next, head\nhead.next.prev = new\n'
    'head.next = new\nend',
    'local n = head.next\nwhile n and n.next do\nlocal after = n.next\n'
    'if n.id == node.id("kern") then\nhead = node.remove(head, n)\nnode.free(n)\nend\nn = after\nend',
    'for n in node.traverse(head) do\n'
    'if node.has_attribute(n, 5) == nil then node.set_attribute(n, 5, 1) end\nend',
    'local widths = {}\nfor n in direct.traverse(direct.todirect(head)) do\n'
    'widths[n] = direct.getwidth(n) or 0\nend\n'
    'for n in direct.traverse(direct.todirect(head)) do state.sum = widths[n] + 1 end',
    'local copy = node.copy_list(head)\nstate.count = node.length(copy)\nnode.flush_list(copy)',
    'local first = direct.todirect(head)\nlocal second = direct.getnext(first)\nif second then\nNEW\n'
    'direct.setlink(first, direct.todirect(new), second)\nend',
    'for n in node.traverse(head) do\nnode.setproperty(n, { id = n.id })\n'
    'state[node.type(n.id)] = node.getproperty(n).id\nend',
    'for n in node.traverse_id(node.id("glue"), head) do\n'
    'local width, stretch, shrink = node.getglue(n)\n'
    'if n.next then node.setglue(n, width, stretch // 2, shrink) end\nend',
    'for n in node.traverse_id(node.id("whatsit"), head) do\n'
    'if n.subtype == node.subtype("special") then n.data = string.format("%d", 1) end\nend',
    'NEW\nnode.flush_list(state.kept)\nstate.kept = node.copy(new)\nnode.free(new)',
    'state.text = utf8.char(65 + math.random(3)):rep(2)\ncollectgarbage("step")',
]
OF_LINE = OF_ANY_LIST + [
    'for n in node.traverse_id(node.id("glyph"), head) do\nif n.char == 101 then n.char = 97 end\n'
    'n.yoffset = n.height // 4\nend',
    'for n, char, id in direct.traverse_glyph(direct.todirect(head)) do\n'
    'direct.setfont(n, id)\ndirect.setchar(n, char)\nend',
    'for n in node.traverse_id(node.id("glyph"), head) do\n'
    'if n.char == 44 then\nNEW\nnode.insert_after(head, n, new)\nend\nend',
    'local n = node.has_glyph(head)\nif n and n ~= head then\nlocal copy = node.copy(n)\n'
    'head = node.insert_before(head, n, copy)\nhead = node.remove(head, n)\nnode.free(n)\nend',
    'local n = node.has_glyph(head)\nif n and n ~= head and n.next then\nlocal before = n.prev\n'
    'head = node.remove(head, n)\nn.next, n.prev = nil, nil\n'
    'node.insert_after(head, before, (node.hpack(n)))\nend',
    'for disc in node.traverse_id(node.id("disc"), head) do\nlocal kern = node.new("kern", 1)\n'
    'disc.pre = node.insert_after(disc.pre, nil, kern)\nend',
    'for disc in direct.traverse_id(node.id("disc"), direct.todirect(head)) do\n'
    'local pre, post, replace = direct.getdisc(disc)\ndirect.setdisc(disc, nil, post, replace)\n'
    'direct.flush_list(pre)\nend',
    'for n in node.traverse_id(node.id("math"), head) do\n'
    'if n.subtype == 0 then n.surround = 65536 end\nend',
    'local box = node.hpack(node.copy_list(head))\nstate.width = box.width\nnode.free(box)',
    'state.width = node.dimensions(head, node.tail(head))',
]
OF_PAGE = OF_ANY_LIST + [
    'for line in node.traverse_id(node.id("hlist"), head) do\nline.shift = line.width // 100\nend',
    'local box = node.vpack(node.copy_list(head))\nstate.height = box.height\nnode.free(box)',
    'for line in node.traverse_id(node.id("hlist"), head) do\nif line.head then\n'
    'local box = node.hpack(line.head, line.width, "exactly")\nline.head = box\nend\nend',
]
EACH_LINE = ('for line in node.traverse_id(node.id("hlist"), head) do\nlocal head = line.head\n'
             'if head then\n%s\nline.head = head\nend\nend')

# Callbacks with rules of their own: the parameters, and the body.
OTHERS = [
    ("linebreak_filter", "head", 'local lines, info = tex.linebreak(head)\n'
     'tex.nest[tex.nest.ptr].prevdepth = info.prevdepth\nreturn lines'),
    ("linebreak_filter", "head", 'local lines = tex.linebreak(node.copy_list(head), '
     '{ looseness = 1 })\nnode.flush_list(lines)\nreturn true'),
    ("append_to_vlist_filter", "head", 'NEW\nreturn (node.insert_before(head, head, new)), head.depth'),
    ("hpack_quality", "incident, detail, head", 'NEW\nreturn new'),
    ("buildpage_filter", "reason", 'local head = tex.lists.contrib_head\nif head and head.next then\n'
     'NEW\nnode.insert_after(head, head, new)\nend'),
    ("contribute_filter", "reason", 'state.reason = reason\nstate.id = tex.nest.top.head.id'),
    ("insert_local_par", "head", 'state.dir = head.dir'),
    ("new_graf", "mode, indented", 'return indented'),
]

# A word may become any other of its row.
SIMILAR = [row.split() for row in [
    '"kern" "glue" "penalty" "rule" "glyph" "disc" "hlist" "vlist" "math" "dir" "mark" "local_par" '
    '"temp" "glue_spec" "boundary" "whatsit"',
    '"pdf_literal" "special" "user_defined" "pdf_colorstack" "pdf_setmatrix" "pdf_save" "pdf_restore"',
    '"pre_linebreak_filter" "post_linebreak_filter" "hpack_filter" "vpack_filter" "pre_output_filter" '
    '"hyphenate" "ligaturing" "kerning" "linebreak_filter" "append_to_vlist_filter"',
    "head n new last line copy box disc nil head.next n.next n.prev node.tail(head) true false",
    ".next .prev .head .pre .post .replace .leader .components .attr",
    ".char .font .subtype .width .kern .shift .shrink_order .stretch_order .lang .height .id .penalty "
    ".expansion_factor .dir .data .type .value .mode",
    ".insert_after .insert_before .remove", ".free .flush_list .flush_node .copy .slide",
    ".copy .copy_list .hpack .vpack .tail .has_glyph .first_glyph .end_of_math .kerning .ligaturing",
    ".traverse .traverse_glyph .traverse_char .traverse_list", ".getnext .getprev .getlist .getid",
    ".setfont .setchar .setsubtype .setnext .setprev .setlink .setlist .setleader",
    ".todirect .tonode", "node direct", "== ~=", "and or", "// /",
]]
NUMBERS = ["0", "1", "2", "3", "4", "5", "7", "100", "900", "-1", "-10000", "0.5", "2^30", "nil", '"x"']

# Statements that may be put in anywhere.
STRAYS = [
    "node.free(node.tail(head))", "node.tail(head).prev.next = nil", "head = head.next",
    "local t = node.tail(head) head = node.remove(head, t) node.free(t)",
    "for _ = 1, 2 do local t = node.tail(head) head = node.remove(head, t) node.free(t) end",
    "local h = head head = node.remove(head, h) node.free(h)",
    "node.insert_after(head, node.tail(head), node.copy(node.has_glyph(head) or head))",
    "head = node.insert_before(head, head, node.copy(node.tail(head)))",
    "node.insert_after(head, head, node.copy(head))", "node.write(node.new(\"kern\"))",
    "node.write(node.copy(head))", "head = node.hpack(head)", "head = node.vpack(head)",
    "node.has_attribute(head.prev, 1)", "head.subtype = 1", "node.tail(head).subtype = 100",
    "node.insert_after(head, head, whatsit(\"pdf_save\"))", "tex.setbox(0, node.hpack(head))",
    "tex.box[1] = node.hpack(node.copy_list(head))", "node.flatten_discretionaries(head)",
    "node.protect_glyphs(head)", "lang.hyphenate(head)", "state[head] = 1 state.n = state[head] + 1",
    "state[head.next or 1] = 1 state.n = state[head.next or 1] + 1", "tex.hsize = 0",
    "tex.setglue(\"rightskip\", 0, 0, 65536, 0, 2)", "local limit <const> = 1", "warn(\"x\")",
    "do local file <close> = nil end", "coroutine.close(coroutine.create(print))",
    "collectgarbage(\"generational\")", "math.random(0)", "string.format(\"%p\", head)",
    "do return end", "do return false end", "do return true end", "do return head end",
]

TOKEN = re.compile(r'"[^"]*"|\.[a-z_]+|(?<![\w.])\d+|\w+|[=~]=|//')


def with_new(chance, body, makers):
    return body.replace("NEW", chance.choice(makers))


def line_steps(chance):
    return "\n".join("do\n%s\nend" % with_new(chance, chance.choice(OF_LINE), IN_LINES)
                     for _ in range(chance.choice([1, 1, 2])))


def correct_filter(chance, number, taken):
    parameters, kind = "head", chance.random()
    if kind < 0.42:
        callback, body = chance.choice(HORIZONTAL), line_steps(chance) + "\nreturn head"
    elif kind < 0.72:
        callback = chance.choice(VERTICAL)
        body = (EACH_LINE % line_steps(chance) if chance.random() < 0.5
                else with_new(chance, chance.choice(OF_PAGE), ANY_LIST)) + "\nreturn head"
    elif kind < 0.84:
        callback = chance.choice(list(PASSES))
        # The hyphenate callback must leave its tail alone, which the first two steps do.
        steps = (with_new(chance, chance.choice(OF_ANY_LIST[1:3]), ANY_LIST) if callback == "hyphenate"
                 else "local head = head.next\n" + line_steps(chance))
        body = PASSES[callback] + "\n" + steps
    else:
        callback, parameters, body = chance.choice([row for row in OTHERS if row[0] not in taken])
        body = with_new(chance, body, ANY_LIST)
    taken.add(callback)
    return ('luatexbase.add_to_callback("%s", function(%s)\n%s\nend, "filter %d")'
            % (callback, parameters, body, number))


def change_word(chance, line):
    changes = []
    for word in TOKEN.finditer(line):
        rows = [NUMBERS] if word[0].isdigit() else [row for row in SIMILAR if word[0] in row]
        if rows and not line[:word.start()].endswith(("local ", "for ", "function(")):
            changes.append((word, chance.choice(chance.choice(rows))))
    if not changes:
        return line
    word, other = chance.choice(changes)
    return line[:word.start()] + other + line[word.end():]


def is_statement(line):
    return not re.match(r"(end|do|for|while|return|luatexbase)\b|if .* then$", line)


def mutate(chance, lines):
    how = chance.random()
    statements = [index for index, line in enumerate(lines) if is_statement(line)]
    index = chance.choice(statements) if statements else 1
    if how < 0.55 or not statements:
        for index in chance.sample(range(len(lines)), len(lines)):
            line, lines[index] = lines[index], change_word(chance, lines[index])
            if line != lines[index]:
                break
    elif how < 0.68:
        del lines[index]
    elif how < 0.74:
        lines.insert(index, lines[index])
    elif how < 0.8:
        other = chance.choice(statements)
        lines[index], lines[other] = lines[other], lines[index]
    else:
        lines.insert(index + chance.randrange(2), chance.choice(STRAYS))


def plugin(seed):
    """Returns the source, and whether it is correct by construction: one in ten is left so."""
    chance, taken = random.Random(seed), set()
    filters = [correct_filter(chance, number, taken) for number in range(chance.choice([1, 1, 2]))]
    lines = "\n".join(filters).split("\n")
    is_correct = seed % 10 == 0
    for _ in range(0 if is_correct else chance.choice([1, 1, 1, 2, 3])):
        mutate(chance, lines)
    return PRELUDE + "\n".join(lines) + "\n", is_correct
