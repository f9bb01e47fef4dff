#include "simulator/instrument.h"

#include "simulator/caches.h"

#include <pub_tool_machine.h>

_Static_assert(sizeof(HWord) == sizeof(uint64_t), "addresses are worked on as 64-bit numbers");
_Static_assert(sizeof caches.l1[0] == LINE_BYTES, "an address's set bits are its set's offset");

#ifdef VG_BIGENDIAN
#define BYTE_ORDER_OF_HOST Iend_BE
#else
#define BYTE_ORDER_OF_HOST Iend_LE
#endif

static IRExpr *constant(uint64_t value) {
  return IRExpr_Const(IRConst_U64(value));
}

// Valgrind wants flat code, in which each operand is a constant or a temporary.
static IRExpr *temporary(IRSB *block, IRExpr *value) {
  const IRTemp name = newIRTemp(block->tyenv, typeOfIRExpr(block->tyenv, value));
  addStmtToIRSB(block, IRStmt_WrTmp(name, value));
  return IRExpr_RdTmp(name);
}

static IRExpr *apply(IRSB *block, IROp operation, IRExpr *left, IRExpr *right) {
  return temporary(block, IRExpr_Binop(operation, left, right));
}

static IRExpr *load(IRSB *block, IRExpr *address) {
  return temporary(block, IRExpr_Load(BYTE_ORDER_OF_HOST, Ity_I64, address));
}

static void count_instructions(IRSB *block, uint64_t count) {
  if (!count) return;
  IRExpr *const counter = constant((HWord)&caches.counts.events[EVENT_INSTRUCTIONS]);
  IRExpr *const sum = apply(block, Iop_Add64, load(block, counter), constant(count));
  addStmtToIRSB(block, IRStmt_Store(BYTE_ORDER_OF_HOST, counter, sum));
}

// Most accesses go to the latest line of their set, and change nothing. Finding those without a
// call is what makes this quick. One that spans two lines ends in another set's, so is not of them.
static IRExpr *may_change_caches(IRSB *block, IRExpr *address, uint64_t bytes) {
  IRExpr *const offset = apply(block, Iop_And64, address, constant((L1_SETS - 1) * LINE_BYTES));
  IRExpr *const latest = load(block, apply(block, Iop_Add64, offset, constant((HWord)caches.l1)));
  IRExpr *const end = bytes > 1 ? apply(block, Iop_Add64, address, constant(bytes - 1)) : address;
  IRExpr *const line = apply(block, Iop_Shr64, end, IRExpr_Const(IRConst_U8(LINE_BITS)));
  return apply(block, Iop_CmpNE64, line, latest);
}

// `guard` is NULL for an access that always happens.
static void follow(IRSB *block, IRExpr *address, Int size, IRExpr *guard) {
  const uint64_t bytes = size < LINE_BYTES ? (uint64_t)size : LINE_BYTES;
  IRDirty *const call = unsafeIRDirty_0_N(0, "caches_access", VG_(fnptr_to_fnentry)(caches_access),
                                          mkIRExprVec_2(address, constant(bytes)));
  call->guard = guard ? guard : may_change_caches(block, address, bytes);
  addStmtToIRSB(block, IRStmt_Dirty(call));
}

static Int size_of(const IRSB *block, const IRExpr *value) {
  return sizeofIRType(typeOfIRExpr(block->tyenv, value));
}

static void follow_statement(IRSB *block, const IRStmt *statement) {
  switch (statement->tag) {
  case Ist_WrTmp: {
    const IRExpr *const value = statement->Ist.WrTmp.data;
    if (value->tag == Iex_Load) follow(block, value->Iex.Load.addr, size_of(block, value), NULL);
    break;
  }
  case Ist_Store:
    follow(block, statement->Ist.Store.addr, size_of(block, statement->Ist.Store.data), NULL);
    break;
  case Ist_LoadG: {
    const IRLoadG *const guarded = statement->Ist.LoadG.details;
    IRType widened = Ity_INVALID, loaded = Ity_INVALID;
    typeOfIRLoadGOp(guarded->cvt, &widened, &loaded);
    follow(block, guarded->addr, sizeofIRType(loaded), guarded->guard);
    break;
  }
  case Ist_StoreG: {
    const IRStoreG *const guarded = statement->Ist.StoreG.details;
    follow(block, guarded->addr, size_of(block, guarded->data), guarded->guard);
    break;
  }
  case Ist_CAS: {
    const IRCAS *const swap = statement->Ist.CAS.details;
    follow(block, swap->addr, size_of(block, swap->dataLo) * (swap->dataHi ? 2 : 1), NULL);
    break;
  }
  case Ist_LLSC: // work between the linked load and its store could make the store fail for ever
    if (!statement->Ist.LLSC.storedata)
      follow(block, statement->Ist.LLSC.addr,
             sizeofIRType(typeOfIRTemp(block->tyenv, statement->Ist.LLSC.result)), NULL);
    break;
  case Ist_Dirty: {
    const IRDirty *const helper = statement->Ist.Dirty.details;
    if (helper->mFx != Ifx_None) follow(block, helper->mAddr, helper->mSize, helper->guard);
    break;
  }
  default: break;
  }
}

IRSB *instrument_block(const IRSB *original, Bool follows_data) {
  IRSB *const block = deepCopyIRSBExceptStmts(original);
  uint64_t uncounted = 0;
  Bool is_preamble = True; // Valgrind's own, before the first instruction
  for (Int index = 0; index < original->stmts_used; index++) {
    IRStmt *const statement = original->stmts[index];
    if (statement->tag == Ist_IMark) {
      is_preamble = False;
      uncounted++;
    } else if (statement->tag == Ist_Exit) {
      count_instructions(block, uncounted);
      uncounted = 0;
    } else if (follows_data && !is_preamble) {
      follow_statement(block, statement);
    }
    addStmtToIRSB(block, statement);
  }
  count_instructions(block, uncounted);
  return block;
}
