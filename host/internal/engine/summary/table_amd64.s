//go:build !purego

#include "go_asm.h"
#include "textflag.h"

// For each length, shapes has the mask of a key's bytes and then the length as a probe holds it.
#define KEEP(n, lo, hi) \
	DATA shapes<>+(32*n)(SB)/8, $lo;   \
	DATA shapes<>+(32*n+8)(SB)/8, $hi; \
	DATA shapes<>+(32*n+16)(SB)/8, $(n<<56)

KEEP(0, 0x0000000000000000, 0x0000000000000000)
KEEP(1, 0x00000000000000FF, 0x0000000000000000)
KEEP(2, 0x000000000000FFFF, 0x0000000000000000)
KEEP(3, 0x0000000000FFFFFF, 0x0000000000000000)
KEEP(4, 0x00000000FFFFFFFF, 0x0000000000000000)
KEEP(5, 0x000000FFFFFFFFFF, 0x0000000000000000)
KEEP(6, 0x0000FFFFFFFFFFFF, 0x0000000000000000)
KEEP(7, 0x00FFFFFFFFFFFFFF, 0x0000000000000000)
KEEP(8, 0xFFFFFFFFFFFFFFFF, 0x0000000000000000)
KEEP(9, 0xFFFFFFFFFFFFFFFF, 0x00000000000000FF)
KEEP(10, 0xFFFFFFFFFFFFFFFF, 0x000000000000FFFF)
KEEP(11, 0xFFFFFFFFFFFFFFFF, 0x0000000000FFFFFF)
KEEP(12, 0xFFFFFFFFFFFFFFFF, 0x00000000FFFFFFFF)
KEEP(13, 0xFFFFFFFFFFFFFFFF, 0x000000FFFFFFFFFF)
KEEP(14, 0xFFFFFFFFFFFFFFFF, 0x0000FFFFFFFFFFFF)
KEEP(15, 0xFFFFFFFFFFFFFFFF, 0x00FFFFFFFFFFFFFF)
GLOBL shapes<>(SB), RODATA|NOPTR, $512

TEXT ·probeShort(SB), NOSPLIT, $0-124
	MOVQ probes_base+0(FP), DI
	MOVQ probes_len+8(FP), CX
	MOVQ hashes_base+24(FP), R8
	MOVQ data_base+48(FP), SI
	MOVQ cells_base+72(FP), R9
	MOVQ stride+96(FP), R10
	MOVQ s_lo+104(FP), R11
	MOVQ s_hi+112(FP), R12
	MOVQ $const_golden, R13
	LEAQ shapes<>(SB), R14
	XORL R15, R15
	JMP  next
	PCALIGN $32

key:
	MOVL  (R9), DX
	MOVL  4(R9), BX
	LEAQ  (R9)(R10*8), R9
	ORL   BX, R15
	ANDL  $const_shortKeyBytes, BX
	SHLL  $5, BX
	MOVQ  (SI)(DX*1), AX
	MOVQ  8(SI)(DX*1), DX
	ANDQ  (R14)(BX*1), AX
	ANDQ  8(R14)(BX*1), DX
	ORQ   16(R14)(BX*1), DX
	MOVQ  AX, (DI)
	MOVQ  DX, 8(DI)
	XORQ  R11, AX
	XORQ  R12, DX
	MULQ  DX
	XORQ  DX, AX
	IMULQ R13, AX
	SHRQ  $32, AX
	ORL   $const_hashMark, AX
	MOVL  AX, (R8)
	ADDQ  $16, DI
	ADDQ  $4, R8

next:
	DECQ CX
	JGE  key
	MOVL R15, lengths+120(FP)
	RET

#define LOOK_AHEAD 24
#define CACHED_SLOTS (64<<10)

// WALK finds row CX's guess and leaves it in AX. It needs two labels of its own.
#define WALK(again, found) \
	MOVL  (R10)(CX*4), AX; \
	MOVL  (R9)(AX*4), DX;  \
	MOVL  DX, BX;          \
again:                     \
	ANDL  R8, BX;          \
	MOVL  (SI)(BX*4), AX;  \
	MOVL  AX, R14;         \
	XORL  DX, R14;         \
	CMPL  R14, R8;         \
	JLS   found;           \
	INCL  BX;              \
	TESTL AX, AX;          \
	JNE   again;           \
found:                     \
	ANDL  R8, AX;          \
	MOVL  AX, (DI)(CX*4);  \
	INCQ  CX

TEXT ·guess(SB), NOSPLIT, $0-120
	MOVQ slots_base+0(FP), SI
	MOVQ slots_len+8(FP), R8
	DECQ R8
	MOVQ known_base+24(FP), R13
	MOVQ hashes_base+48(FP), R9
	MOVQ rows_base+72(FP), R10
	MOVQ rows_len+80(FP), R11
	MOVQ groups_base+96(FP), DI
	LEAQ -LOOK_AHEAD(R11), R12
	XORL CX, CX
	CMPQ R8, $CACHED_SLOTS
	JLT  nextNear
	JMP  nextFar

far:
	MOVL       (4*LOOK_AHEAD)(R10)(CX*4), AX
	MOVL       (R9)(AX*4), AX
	ANDL       R8, AX
	PREFETCHT0 (SI)(AX*4)
	WALK(againFar, foundFar)
	SHLQ       $4, AX
	PREFETCHT0 (R13)(AX*1)

nextFar:
	CMPQ CX, R12
	JLT  far
	JMP  nextNear
	PCALIGN $32

near:
	WALK(againNear, foundNear)

nextNear:
	CMPQ CX, R11
	JLT  near
	RET

TEXT ·confirmShort(SB), NOSPLIT, $0-97
	MOVQ known_base+0(FP), SI
	MOVQ probes_base+24(FP), R9
	MOVQ rows_base+48(FP), R10
	MOVQ rows_len+56(FP), R11
	MOVQ groups_base+72(FP), DI
	MOVB $0, missed+96(FP)
	MOVQ $-1, CX
	JMP  next

miss:
	MOVL $const_unresolved, (DI)(CX*4)
	MOVB $1, missed+96(FP)
	JMP  next
	PCALIGN $32

row:
	MOVL     (DI)(CX*4), AX
	MOVL     (R10)(CX*4), BX
	ADDQ     AX, AX
	ADDQ     BX, BX
	MOVOU    (SI)(AX*8), X0
	MOVOU    (R9)(BX*8), X1
	PCMPEQB  X1, X0
	PMOVMSKB X0, AX
	CMPL     AX, $0xFFFF
	JNE      miss

next:
	INCQ CX
	CMPQ CX, R11
	JLT  row
	RET
