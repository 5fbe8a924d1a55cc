//go:build !purego

#include "go_asm.h"
#include "textflag.h"

// Each function has a 16-byte frame: an integer on its way to the x87, and two control words.
// R15 points at the divisors.

// ENTER selects 64-bit precision, which Windows does not start with, and masks every exception.
#define ENTER \
	LEAQ  ·divisors(SB), R15; \
	FSTCW 8(SP);              \
	MOVW  $0x037F, 10(SP);    \
	FLDCW 10(SP)

#define LEAVE FLDCW 8(SP)

// UNPACK puts a row's payload in AX and its tag in BX, and compares the tag with the last scale.
#define UNPACK(row) \
	MOVQ    row, AX; \
	MOVBLZX AX, BX;  \
	SARQ    $8, AX;  \
	CMPL    BX, $const_maxScale

#define PUSH_DECIMAL \
	MOVQ  AX, 0(SP); \
	FMOVV 0(SP), F0; \
	FDIVD (R15)(BX*8), F0

// PUSH loads a row that is not missing. It needs two labels of its own.
#define PUSH(row, floats, decimal, pushed) \
	UNPACK(row);              \
	JLS   decimal;            \
	SHLQ  $4, AX;             \
	FMOVX (floats)(AX*1), F0; \
	JMP   pushed;             \
decimal:                      \
	PUSH_DECIMAL;             \
pushed:

#define DROP FMOVDP F0, F0

// LOCATE turns a group number into the address of its total, given the pages in R8.
#define LOCATE(group) \
	MOVL group, AX;              \
	SHRL $const_pageBits, AX;    \
	ANDL $const_pageMask, group; \
	SHLL $4, group;              \
	ADDQ (R8)(AX*8), group

// SPLIT pops the sum into the total at DI, whose count is in R13.
#define SPLIT \
	FMOVD  F0, splitTotal_high(DI); \
	FSUBD  splitTotal_high(DI), F0; \
	FMOVFP F0, splitTotal_low(DI);  \
	MOVL   R13, splitTotal_count(DI)

TEXT ·x87AddSplit(SB), NOSPLIT, $16-120
	ENTER
	MOVQ  pages_base+0(FP), R8
	MOVQ  groups_base+24(FP), R9
	MOVQ  groups_len+32(FP), R10
	MOVQ  x_base+48(FP), SI
	MOVQ  floats_base+72(FP), R11
	MOVQ  lookAhead+96(FP), R14
	LEAQ  (R9)(R14*4), R14
	MOVQ  prefetchBelow+104(FP), R12
	XORL  CX, CX
	TESTQ R10, R10
	JEQ   done
	PCALIGN $32

group:
	CMPQ CX, R12
	JLT  prefetch

load:
	MOVL  (R9)(CX*4), DX
	MOVL  DX, DI
	LOCATE(DI)
	FMOVD splitTotal_high(DI), F0
	FADDF splitTotal_low(DI), F0
	MOVL  splitTotal_count(DI), R13

row:
	UNPACK((SI)(CX*8))
	JHI other
	PUSH_DECIMAL

add:
	FADDDP F0, F1
	INCL   R13

next:
	INCQ CX
	CMPQ CX, R10
	JEQ  stop

	// The sum stays in its register for as long as the group stays the same.
	CMPL DX, (R9)(CX*4)
	JEQ  row
	SPLIT
	JMP  group

prefetch:
	MOVL       (R14)(CX*4), DI
	LOCATE(DI)
	PREFETCHT0 (DI)
	JMP        load

other:
	CMPL    BX, $const_tagFloat
	JNE     next
	SHLQ    $4, AX
	MOVWLZX 8(R11)(AX*1), BX
	ANDL    $0x7FFF, BX
	SUBL    $const_minSplitField, BX
	CMPL    BX, $const_splitFields
	JLS     float
	CMPQ    (R11)(AX*1), $0
	JNE     stop

float:
	FMOVX (R11)(AX*1), F0
	JMP   add

stop:
	SPLIT

done:
	MOVQ CX, rows+112(FP)
	LEAVE
	RET

TEXT ·x87Sum(SB), NOSPLIT, $16-56
	ENTER
	MOVQ x_base+8(FP), SI
	MOVQ x_len+16(FP), CX
	MOVQ floats_base+32(FP), R8
	FLDZ
	JMP  next

row:
	PUSH((SI), R8, decimal, pushed)
	FADDDP F0, F1
	ADDQ   $8, SI

next:
	DECQ   CX
	JGE    row
	MOVQ   sum+0(FP), DI
	FMOVXP F0, (DI)
	LEAVE
	RET

TEXT ·x87Powers(SB), NOSPLIT, $16-65
	ENTER
	MOVQ    x_base+8(FP), SI
	MOVQ    x_len+16(FP), CX
	MOVQ    floats_base+32(FP), R8
	MOVQ    centre+56(FP), DI
	MOVBLZX higher+64(FP), DX
	FLDZ
	FLDZ
	FLDZ
	FMOVX   (DI), F0 // centre, squares, cubes, fourths
	JMP     next

higher:
	FMOVD  F0, F0
	FMULD  F1, F0 // d*d, d, centre, squares, cubes, fourths
	FADDD  F0, F3
	FMULD  F1, F0
	FADDD  F0, F4
	FMULDP F0, F1
	FADDDP F0, F4
	JMP    next

row:
	PUSH((SI), R8, decimal, pushed)
	ADDQ   $8, SI
	FSUBD  F1, F0
	TESTL  DX, DX
	JNE    higher
	FMULD  F0, F0
	FADDDP F0, F2

next:
	DECQ   CX
	JGE    row
	DROP
	MOVQ   sums+0(FP), DI
	FMOVXP F0, Powers_Squares(DI)
	FMOVXP F0, Powers_Cubes(DI)
	FMOVXP F0, Powers_Fourths(DI)
	LEAVE
	RET

TEXT ·x87Products(SB), NOSPLIT, $16-120
	ENTER
	MOVQ  x_base+8(FP), SI
	MOVQ  x_len+16(FP), CX
	MOVQ  xFloats_base+32(FP), R8
	MOVQ  y_base+56(FP), DX
	MOVQ  yFloats_base+80(FP), R9
	MOVQ  yCentre+112(FP), DI
	FMOVX (DI), F0
	MOVQ  xCentre+104(FP), DI
	FMOVX (DI), F0
	FLDZ           // sum, xCentre, yCentre
	JMP   next

row:
	PUSH((SI), R8, xDecimal, xPushed)
	FSUBD  F2, F0
	PUSH((DX), R9, yDecimal, yPushed)
	FSUBD  F4, F0
	FMULDP F0, F1
	FADDDP F0, F1
	ADDQ   $8, SI
	ADDQ   $8, DX

next:
	DECQ   CX
	JGE    row
	MOVQ   sum+0(FP), DI
	FMOVXP F0, (DI)
	DROP
	DROP
	LEAVE
	RET
