#include "core/stacks/unwind.h"

#include <dwarf.h>

#define MAX_OPERANDS 16

/* aarch64 can sign a return address in its top bits. */
#if defined(__aarch64__)
#define ADDRESS_MASK ((UINT64_C(1) << 48) - 1)
#else
#define ADDRESS_MASK UINT64_MAX
#endif

typedef struct {
    ProfStackCopy copy;
    uint64_t registers[PROF_REGISTER_COUNT];
    uint64_t frame_address;  /* DWARF's CFA: the stack pointer in the caller */
    gboolean is_interrupted; /* so its program counter is no return address */
} Cursor;

typedef struct {
    uint64_t values[MAX_OPERANDS];
    guint count;
} Operands;

static gboolean read_word(const Cursor *cursor, uint64_t address, uint64_t *word)
{
    uint64_t at = address - cursor->copy.registers[PROF_REGISTER_SP];
    if (at >= cursor->copy.size || cursor->copy.size - at < sizeof *word)
        return FALSE;
    memcpy(word, cursor->copy.bytes + at, sizeof *word);
    return TRUE;
}

static gboolean push(Operands *operands, uint64_t value)
{
    if (operands->count == MAX_OPERANDS)
        return FALSE;
    operands->values[operands->count++] = value;
    return TRUE;
}

static gboolean push_register(Operands *operands, const Cursor *cursor, uint64_t number,
                              uint64_t offset)
{
    return number < PROF_REGISTER_COUNT && push(operands, cursor->registers[number] + offset);
}

static gboolean combine(Operands *operands, unsigned operation)
{
    if (operands->count < 2)
        return FALSE;
    uint64_t right = operands->values[--operands->count];
    uint64_t *left = &operands->values[operands->count - 1];
    switch (operation) {
    case DW_OP_plus:
        *left += right;
        return TRUE;
    case DW_OP_minus:
        *left -= right;
        return TRUE;
    case DW_OP_mul:
        *left *= right;
        return TRUE;
    case DW_OP_and:
        *left &= right;
        return TRUE;
    case DW_OP_shl:
        *left <<= right % 64;
        return TRUE;
    case DW_OP_ge:
        *left = (int64_t)*left >= (int64_t)right;
        return TRUE;
    default:
        return FALSE;
    }
}

/* Only what compilers, linkers and the C library's assembly use for frames. */
static gboolean apply(Operands *operands, const Cursor *cursor, const Dwarf_Op *op)
{
    if (op->atom >= DW_OP_lit0 && op->atom <= DW_OP_lit31)
        return push(operands, op->atom - DW_OP_lit0);
    if (op->atom >= DW_OP_const1u && op->atom <= DW_OP_consts)
        return push(operands, op->number);
    if (op->atom >= DW_OP_breg0 && op->atom <= DW_OP_breg31)
        return push_register(operands, cursor, op->atom - DW_OP_breg0, op->number);
    switch (op->atom) {
    case DW_OP_bregx:
        return push_register(operands, cursor, op->number, op->number2);
    case DW_OP_regx:
        return push_register(operands, cursor, op->number, 0);
    case DW_OP_call_frame_cfa:
        return push(operands, cursor->frame_address);
    case DW_OP_plus_uconst:
        return push(operands, op->number) && combine(operands, DW_OP_plus);
    case DW_OP_deref:
        return operands->count > 0 && read_word(cursor, operands->values[operands->count - 1],
                                                &operands->values[operands->count - 1]);
    case DW_OP_stack_value:
        return TRUE;
    default:
        return combine(operands, op->atom);
    }
}

static gboolean evaluate(const Cursor *cursor, const Dwarf_Op *ops, size_t count, uint64_t *result)
{
    Operands operands = {.count = 0};
    for (size_t i = 0; i < count; i++)
        if (!apply(&operands, cursor, &ops[i]))
            return FALSE;
    if (operands.count > 0)
        *result = operands.values[operands.count - 1];
    return operands.count > 0;
}

typedef enum {
    RESTORED, /* or never changed */
    UNDEFINED,
    OUT_OF_REACH,
} Outcome;

/* Sets `*value` only if the function has saved the register. */
static Outcome restore(const Cursor *cursor, Dwarf_Frame *rules, int number, uint64_t *value)
{
    Dwarf_Op room[3], *ops;
    size_t count;
    uint64_t result;
    if (dwarf_frame_register(rules, number, room, &ops, &count) != 0)
        return OUT_OF_REACH;
    if (count == 0)
        return ops ? UNDEFINED : RESTORED;
    if (!evaluate(cursor, ops, count, &result))
        return OUT_OF_REACH;
    if (ops[count - 1].atom != DW_OP_stack_value && ops[count - 1].atom != DW_OP_regx)
        return read_word(cursor, result, value) ? RESTORED : OUT_OF_REACH;
    *value = result;
    return RESTORED;
}

/* Moves to the caller. UNDEFINED means that there is none. */
static Outcome step(Cursor *cursor, Dwarf_Frame *rules)
{
    bool is_signal_frame = false;
    int return_register = dwarf_frame_info(rules, NULL, NULL, &is_signal_frame);
    Dwarf_Op *ops;
    size_t count;
    if (return_register < 0 || return_register >= PROF_REGISTER_COUNT ||
        dwarf_frame_cfa(rules, &ops, &count) != 0 ||
        !evaluate(cursor, ops, count, &cursor->frame_address))
        return OUT_OF_REACH;

    /* Any other register that cannot be restored stays: in an epilogue it has been popped already,
     * from below the copy. */
    Cursor caller = *cursor;
    for (int i = 0; i < PROF_REGISTER_COUNT; i++) {
        Outcome outcome = restore(cursor, rules, i, &caller.registers[i]);
        if (i == return_register && outcome != RESTORED)
            return outcome;
    }
    caller.registers[PROF_REGISTER_PC] = caller.registers[return_register] & ADDRESS_MASK;
    caller.registers[PROF_REGISTER_SP] = cursor->frame_address;
    caller.is_interrupted = is_signal_frame;
    /* Only a leaf can have no frame. */
    if (cursor->frame_address + cursor->is_interrupted <= cursor->registers[PROF_REGISTER_SP])
        return OUT_OF_REACH;
    *cursor = caller;
    return caller.registers[PROF_REGISTER_PC] ? RESTORED : UNDEFINED;
}

/* libprof's own code is one frame, and none where it only stands between two of the program's. */
static gboolean is_left_out(const ProfCode *code, const ProfCode *inner)
{
    return code->owner == PROF_CODE_OF_PRELOAD ||
           (code->owner == PROF_CODE_OF_LIBPROF && inner->owner != PROF_CODE_OF_PROGRAM);
}

static void add_frames(ProfStack *stack, const ProfCode *code)
{
    for (guint i = 0; i < code->frame_count && stack->count < PROF_MAX_FRAMES; i++)
        stack->frames[stack->count++] = &code->frames[i];
    stack->startup_count = code->is_startup ? stack->startup_count + code->frame_count : 0;
}

void prof_unwind(ProfAddressSpace *space, ProfStackCopy copy, ProfStack *stack)
{
    Cursor cursor = {.copy = copy, .is_interrupted = TRUE};
    memcpy(cursor.registers, copy.registers, sizeof cursor.registers);
    stack->count = stack->startup_count = 0;
    Outcome outcome = RESTORED;
    const ProfCode *inner = NULL;
    for (guint steps = 0;
         outcome == RESTORED && steps < PROF_MAX_FRAMES && stack->count < PROF_MAX_FRAMES;
         steps++) {
        /* A return address may be the first of the next line, or function. */
        uint64_t address = cursor.registers[PROF_REGISTER_PC] - !cursor.is_interrupted;
        if (stack->count > 0 && !prof_address_space_has_code_at(space, address))
            break;
        const ProfCode *code = prof_address_space_look_up(space, address);
        if (!inner || !is_left_out(code, inner)) {
            add_frames(stack, code);
            inner = code;
        }
        outcome = code->rules      ? step(&cursor, code->rules)
                  : code->is_entry ? UNDEFINED
                                   : OUT_OF_REACH;
    }
    stack->is_whole = outcome == UNDEFINED;
    stack->startup_count = stack->is_whole ? MIN(stack->startup_count, stack->count - 1) : 0;
}
