//go:build !purego

#include "go_asm.h"
#include "textflag.h"

DATA controls<>+0(SB)/4, $"\r\t "
GLOBL controls<>(SB), RODATA|NOPTR, $4

#define ENDING Y4
#define SEPARATOR Y5
#define QUOTE Y6
#define CR Y7

#define SPREAD(from, V) VPBROADCASTB from, V

#define LOAD \
	VMOVDQU -1(SI)(R8*1), Y0 \
	VMOVDQU 31(SI)(R8*1), Y1

#define MASK(R) \
	VPMOVMSKB Y2, R    \
	VPMOVMSKB Y3, R15  \
	SHLQ      $32, R15 \
	ORQ       R15, R

#define MATCH(V, R) \
	VPCMPEQB V, Y0, Y2 \
	VPCMPEQB V, Y1, Y3 \
	MASK(R)

#define MATCH2(V, W, R) \
	VPCMPEQB V, Y0, Y2  \
	VPCMPEQB V, Y1, Y3  \
	VPCMPEQB W, Y0, Y8  \
	VPCMPEQB W, Y1, Y9  \
	VPOR     Y8, Y2, Y2 \
	VPOR     Y9, Y3, Y3 \
	MASK(R)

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
