//go:build !purego

#include "go_asm.h"
#include "textflag.h"
#include "index_avx2_amd64.h"

#define END(i) \
	BLSMSKQ BX, CX \
	ANDQ    AX, CX \
	POPCNTQ CX, CX \
	ADDL    R9, CX \
	MOVL    CX, (4*i)(R15) \
	BLSRQ   BX, BX

#define MARK(i) \
	TZCNTQ AX, CX \
	ADDL   R8, CX \
	MOVL   CX, (4*i)(R15) \
	BLSRQ  AX, AX

// A branch on each block's own count would often be mispredicted. So every block lists as many
// entries as the fullest so far, and the next overwrites those that are not real.
#define LIST \
	MOVQ    R10, R15          \
	POPCNTQ BX, DX            \
	LEAQ    (R10)(DX*4), R10  \
	CMPQ    DX, ends-8(SP)    \
	JLE     2(PC)             \
	MOVQ    DX, ends-8(SP)    \
	MOVQ    ends-8(SP), DX    \
	END(0)                    \
	ADDQ    $4, R15           \
	DECQ    DX                \
	JGT     -8(PC)            \
	LEAQ    window_marks+4(DI)(R9*4), R15 \
	POPCNTQ AX, DX            \
	ADDQ    DX, R9            \
	CMPQ    DX, marks-16(SP)  \
	JLE     2(PC)             \
	MOVQ    DX, marks-16(SP)  \
	MOVQ    marks-16(SP), DX  \
	MARK(0)                   \
	MARK(1)                   \
	MARK(2)                   \
	MARK(3)                   \
	ADDQ    $16, R15          \
	SUBQ    $4, DX            \
	JGT     -18(PC)

// func indexAVX2(w *window)
TEXT ·indexAVX2(SB), NOSPLIT, $16-8
	MOVQ w+0(FP), DI
	MOVQ $0, ends-8(SP)
	MOVQ $0, marks-16(SP)

#include "index_amd64.h"
