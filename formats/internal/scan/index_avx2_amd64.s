//go:build !purego

#include "go_asm.h"
#include "textflag.h"
#include "index_avx2_amd64.h"

#define MARK(i) \
	TZCNTQ AX, CX \
	ADDL   R8, CX \
	MOVL   CX, (4*i)(R15) \
	BLSRQ  AX, AX

#define LIST \
	COUNT_ENDS                \
	END                       \
	ADDQ    $4, R15           \
	DECQ    DX                \
	JGT     -8(PC)            \
	LEAQ    window_marks+4(DI)(R9*4), R15 \
	POPCNTQ AX, DX            \
	ADDQ    DX, R9            \
	FULLEST(marks-16(SP))     \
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
