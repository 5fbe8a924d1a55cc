//go:build !purego

#include "go_asm.h"
#include "textflag.h"
#include "index_avx2_amd64.h"

// Only record endings are listed, each with the start of the next record.
#define LIST \
	MOVQ    R8, CX                   \
	SHRQ    $3, CX                   \
	MOVQ    AX, window_marked(DI)(CX*1) \
	COUNT_ENDS                       \
	TZCNTQ  BX, CX                   \
	ADDL    R8, CX                   \
	MOVL    CX, (window_starts-window_ends)(R15) \
	END                              \
	ADDQ    $4, R15                  \
	DECQ    DX                       \
	JGT     -11(PC)                  \
	POPCNTQ AX, DX                   \
	ADDQ    DX, R9

// func indexEndsAVX2(w *window)
TEXT ·indexEndsAVX2(SB), NOSPLIT, $8-8
	MOVQ w+0(FP), DI
	MOVQ $0, ends-8(SP)

#include "index_amd64.h"

// func listLeadingAVX2(w *window)
TEXT ·listLeadingAVX2(SB), NOSPLIT, $0-8
	MOVQ w+0(FP), DI
	MOVL window_leading(DI), R11
	MOVL window_widest(DI), R12
	LEAQ window_ends(DI), R9       // R9: the record's entry in ends
	MOVQ window_findings+findings_records(DI), AX
	LEAQ (R9)(AX*4), R10
	JMP  more

	PCALIGN $32
record:
	MOVL    4(R9), DX
	SUBL    AX, DX                 // DX: width
	MOVL    DX, CX
	CMPL    DX, R11
	CMOVLHI R11, CX
	CMPL    DX, R12
	CMOVLHI DX, CX                 // CX: marks to list
	ADDQ    $4, R9

load:
	MOVL  R8, AX
	SHRL  $3, AX
	MOVL  R8, DX
	ANDL  $7, DX
	SHRXQ DX, window_marked(DI)(AX*1), AX

mark:
	TZCNTQ AX, DX
	JCS    further
	LEAL   1(R8)(DX*1), DX
	ADDQ   $4, BX
	MOVL   DX, (BX)
	BLSRQ  AX, AX
	DECL   CX
	JNE    mark

more:
	MOVL (R9), AX
	LEAQ window_marks(DI)(AX*4), BX // BX: the last mark listed
	MOVL (window_starts-window_ends)(R9), R8
	MOVL R8, (BX)
	CMPQ R9, R10
	JNE  record
	RET

further:
	ANDL $-8, R8
	ADDL $64, R8
	JMP  load
